#!/usr/bin/env bash
# Each LMS's download, from the zip to the gradebook.
# shellcheck source=tests/class/class.sh
source "$(dirname "$0")/class.sh"

test_canvas() {
    hand_in "$right" in/onestudent_1001_5001_vector_double.cu
    sed 's/$/\r/' "$right" | iconv -t UTF-16 >in/twostudent_LATE_1002_5002_Vector_Double.cu-1.txt
    hand_in "$leaky" "nested/lab/chapters/$chapter/vector_double.cu"
    echo 'message(FATAL_ERROR)' >"nested/lab/chapters/$chapter/CMakeLists.txt"
    echo '#error' >"nested/lab/chapters/$chapter/vector_double.h"
    (cd nested && zip -qr ../in/threestudent_1003_5003_lab.zip .)
    hand_in "$right" in/fourstudent_1004_5004_vector_double.cu
    hand_in "$leaky" 'in/fourstudent_1004_5005_vector_double (1).cu'
    hand_in "$right" 'in/=<b>six_1006_5006_vector_double.cu'
    zip_upload
    book() {
        printf '%s\r\n' 'Student,ID,Section,Quiz (76),Lab 1 (77)' '    Points Possible,,,5,10.00' \
            "\"One, Student\",1001,A,3,$1" "\"Two, Student\",1002,A,,$2" \
            "\"Three, Student\",1003,A,,$3" "\"Four, Student\",1004,A,," "Five,1005,A,,$4"
    }
    book '' 1.00 '' '' >export.csv
    printf '[course]\nformat = 1\n[partial_credit]\nleak = 0.85\n' >home/course.ini

    class upload.zip --gradebook export.csv --column 'Lab 1'
    expect_text "identical files are graded once" out "2 distinct submissions, 2 graded now"
    expect "the header" "$(head -1 marks/grades.csv)" "id,name,$chapter,total,notes"
    expect "only grade cells change" "$(cat marks/gradebook.csv)" "$(book 10.00 10.00 6.00 0.00)"
    expect_text "lateness" marks/grades.csv '1002,"Two, Student",85,85,"late; '
    expect_text "partial credit" marks/grades.csv '1003,"Three, Student",51,51,'
    expect_text "rivals get no mark" marks/grades.csv '1004,"Four, Student",,,ambiguous: rival'
    expect_text "an absentee" marks/grades.csv '1005,Five,0,0,"no file'
    expect_text "no formula, no row" marks/grades.csv "1006,'=<b>six,85,85,\"not in the gradebook"
    expect "no markup" "$(grep -rlF '<b>six' marks --include '*.html')" ""
    expect_text "copies" marks/summary.html "vector_double.cu: 1001, 1002, 1006"
    expect_text "the commonest finding" marks/summary.html "<td>1</td><td>leak"
    expect "no other student is named" "$(grep -c 'exact copy' marks/feedback/1001.html)" 0
    expect "cleaned sources" "$(cmp "marks/sources/$chapter/1002/vector_double.cu" "$right")" ""
    expect "the hash" "$(jq -r '.chapters[0].files[0].sha256' marks/feedback/1001.json)" \
        "$(sha256sum <"$right" | cut -d' ' -f1)"

    local replay
    read -ra replay <<<"$(jq -r '.chapters[0].replay' marks/feedback/1003.json)"
    expect_text "the page gives the replay" marks/feedback/1003.html "${replay[*]}"
    local same='[.seed, .score, .findings[].message]'
    expect "which, at home, gives the same" "$("$workbook" "${replay[@]:1}" --json | jq "$same")" \
        "$(jq ".chapters[0].result | $same" marks/feedback/1003.json)"

    echo '1004,1,,Asked for the first,vector_double.cu' >>marks/overrides.csv
    class upload.zip --gradebook export.csv --column 'Lab 1'
    expect "the instructor settles the rivals" "$(mark 1004)" 85
}

test_moodle() {
    hand_in "$source_folder/solutions/$chapter/textbook.cu" \
        'in/Étudiant Un_301_assignsubmission_file/vector_double.cu.txt'
    hand_in /dev/null 'in/Student Two_302_assignsubmission_onlinetext/onlinetext.html'
    hand_in /dev/null 'in/__MACOSX/._x'
    zip_upload
    book() {
        printf '\357\273\277Identifier,"Full name",Status,Grade,"Maximum grade"\n'
        printf '%s\n' "\"Participant 301\",\"Étudiant Un\",\"Submitted - 2 days late\",$1,20.00" \
            "\"Participant 302\",\"Student Two\",Submitted,$2,20.00"
    }
    book '' '' >export.csv
    class upload.zip --gradebook export.csv
    expect "the worksheet" "$(cat marks/gradebook.csv)" "$(book 20.00 0.00)"
    expect "lateness, and a copy that keeps its mark" "$(row 301)" \
        '301,Étudiant Un,85,85,"late (Submitted - 2 days late); vector_double.cu is an exact copy of the textbook solution"'
    expect "no file" "$(row 302)" "302,Student Two,0,0,no file: vector_double.cu was not handed in"
}

test_blackboard() {
    hand_in "$leaky" 'in/Lab_1_s_one_attempt_2025-03-04-13-05-59_vector_double.cu'
    hand_in "$right" 'in/Lab_1_s_one_attempt_2025-03-05-08-00-00_vector_double.cu'
    echo 'Name: Student One (s_one)' >'in/Lab_1_s_one_attempt_2025-03-05-08-00-00.txt'
    zip_upload
    book() {
        printf '"Last Name"\t"First Name"\t"Username"\t"Lab 1 [Total Pts: 50 Score] |4001"\r\n%s\r\n' \
            $'"One"\t"Student"\t"s_one"\t'"\"$1\"" | iconv -t UTF-16
    }
    book 'Needs Grading' >export.xls
    class upload.zip --gradebook export.xls --due 2025-03-04
    expect "the export stays UTF-16" "$(book 50.00 | cmp - marks/gradebook.xls)" ""
    expect "the latest attempt, late" "$(row s_one)" \
        "s_one,Student One,85,85,late (handed in 2025-03-05 08:00:00)"
}

run_test
