#!/usr/bin/env bash
# Each LMS's download, from the zip to the gradebook.
# shellcheck source=tests/class/class.sh
source "$(dirname "$0")/class.sh"

test_canvas() {
    hand_in "$right" in/onestudent_1001_5001_vector_double.cu
    sed 's/$/\r/' "$right" | iconv -t UTF-16 >in/twostudent_LATE_1002_5002_Vector_Double.cu-1.txt
    hand_in "$leaky" "nested/lab/chapters/$chapter/vector_double.cu"
    echo 'message(FATAL_ERROR)' >"nested/lab/chapters/$chapter/CMakeLists.txt"
    cp "$source_folder/chapters/$chapter/vector_double.h" "nested/lab/chapters/$chapter/"
    (cd nested && zip -qr ../in/threestudent_1003_5003_lab.zip .)
    hand_in "$right" rivals/vector_double.cu
    hand_in "$leaky" 'rivals/vector_double (1).cu'
    (cd rivals && zip -qr ../in/fourstudent_1004_5004_both.zip .)
    hand_in "$right" 'in/=<b>six_1006_5006_vector_double.cu'
    zip_upload
    book() {
        printf '%s\r\n' 'Student,ID,Section,Quiz (76),Lab 1 (77)' '    Points Possible,,,5,10.00' \
            "\"One, Student\",1001,A,3,$1" "\"Two, Student\",1002,A,,$2" \
            "\"Three, Student\",1003,A,,$3" "\"Four, Student\",1004,A,," "Five,1005,A,,$4"
    }
    book '' '' '' '' >export.csv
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
    expect_text "the page gives the replay" marks/feedback/1003.html "${replay[*]:0:7}"
    local same='[.seed, .score, .findings[].message]'
    expect "which, at home, gives the same" "$("$workbook" "${replay[@]:1}" --json | jq "$same")" \
        "$(jq ".chapters[0].result | $same" marks/feedback/1003.json)"

    echo '1004,1,,Asked for the first,both.zip/vector_double.cu' >>marks/overrides.csv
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

test_moodle_groups() {
    hand_in "$right" 'in/Team 1_7_assignsubmission_file/vector_double.cu'
    book() {
        printf '%s\n' 'Identifier,Full name,Group,Grade,Maximum grade' \
            "Participant 5,One,Team_1,$1,20" "Participant 6,Two,Team_1,$1,20" \
            "Participant 7,Three,Team_2,$2,20" "Participant 8,Four,Team_3,$3,20"
    }
    book '' '' '' >export.csv
    class in --gradebook export.csv
    expect "the members get the mark, and participant 7 does not" "$(cat marks/gradebook.csv)" \
        "$(book 20.00 0.00 0.00)"

    hand_in "$right" 'in/Renamed_8_assignsubmission_file/vector_double.cu'
    class in --gradebook export.csv
    expect "a group with no rows may be anyone's" "$(cat marks/gradebook.csv)" "$(book 20.00 '' '')"
    expect_text "and is listed" out '8: not in the gradebook: no row is for "Renamed"'
}

test_moodle_grader_report() {
    hand_in "$right" 'in/One_5_assignsubmission_file/vector_double.cu'
    printf '%s\n' '"First name","Last name","ID number","Email address","Assignment: Lab (Real)"' \
        'Student,One,,one@example.org,-' >export.csv
    expect "it is refused" \
        "$(exit_code_of "$workbook" class in --out marks --gradebook export.csv)" 2
    expect_text "for the worksheet" err "Download grading worksheet"
}

test_canvas_attempts() {
    hand_in "$leaky" in/one_1001_999_vector_double.cu
    hand_in "$right" in/one_1001_5002_vector_double-1.cu
    class in
    expect "the greater file id is the later" "$(mark 1001)" 85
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
