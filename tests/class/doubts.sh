#!/usr/bin/env bash
# What is left for the instructor to decide, and what a student is shown.
# shellcheck source=tests/class/class.sh
source "$(dirname "$0")/class.sh"

test_other_endings() {
    hand_in "$right" in/a_1001_5001_vector_double.cpp
    hand_in "$right" in/b_1002_5002_lab1.c
    hand_in "$right" in/c_1003_5003_vector_double.cu.rtf
    hand_in "$right" in/d_1004_5004_lab.ipynb
    hand_in "$right" in/e_1005_text.html
    class in --chapters 1
    expect "C and C++ are graded" "$(mark 1001) $(mark 1002)" "85 85"
    expect "the rest is no 0" "$(mark 1003) $(mark 1004) $(mark 1005)" "null null null"
    expect "and is listed" "$(grep -c "$chapter: .* might hold the answer" out)" 3
}

test_chapter_nobody_handed_in() {
    hand_in "$right" in/1001/vector_double.cu
    mkdir in/1002 # a whole checkout, with chapter 1 done
    tar -C "$source_folder" -c CMakeLists.txt README.md chapters common docs harness solutions |
        tar -C in/1002 -x
    hand_in "$right" "in/1002/chapters/$chapter/vector_double.cu"
    printf '[course]\nformat = 1\nchapters = 1-2\n' >home/course.ini
    canvas_export '' '' '' >export.csv
    class in --gradebook export.csv
    expect "it and the total are empty" "$(row 1002 | cut -d, -f3-5)" 85,,
    expect "with nothing to import" "$(cells)" "||"
    expect_text "it is listed" out "1002, 02_grayscale: nobody handed in this exercise"
    expect "nothing in a checkout is a stray" "$(grep -c 'might hold' out)" 0

    hand_in "$(sample "$workbook" 2 wrong_syntax)" late/1001/grayscale.cu
    class late --student 1001 --gradebook export.csv
    expect "one student's regrade gives no one else 0" "$(cells)" "10.00||"
}

test_impossible_overrides() {
    hand_in "$leaky" in/1001/vector_double.cu
    hand_in "$leaky" in/1002/vector_double.cu
    canvas_export '' '' >export.csv
    class in
    echo '1001,1,700,A slip' >>marks/overrides.csv
    class in --gradebook export.csv
    expect "too high a one leaves its cell empty" "$(cells)" "|0.00"
    expect_text "and is listed" out "1001, $chapter: the override of 700, on line 2"
    echo '1002,1,-5,A slip' >>marks/overrides.csv
    class in --gradebook export.csv
    expect "so does one below 0" "$(cells)" "|"
}

test_numbers_as_people_write_them() {
    hand_in "$right" in/1001/vector_double.cu
    hand_in "$right" in/1002/vector_double.cu
    printf '[course]\nformat = 1\n[weights]\ncorrectness = 70%%\ntechnique = 30%%\n' >lab.ini
    class in --course lab.ini
    expect "weights as percentages" "$(mark 1001)" 100
    echo '1002.0,1.0,42.0,Through a spreadsheet' >>marks/overrides.csv
    class in
    expect "an id and a chapter as decimals" "$(mark 1002)" 42
}

test_replay_gives_the_same_score() {
    hand_in "$leaky" in/1001/vector_double.cu
    printf '[course]\nformat = 1\n[partial_credit]\nleak = 50%% # be kind\n' >lab.ini
    class in --course lab.ini
    rm lab.ini
    local replay page=marks/feedback/1001.html
    read -ra replay <<<"$(jq -r '.chapters[0].replay' marks/feedback/1001.json)"
    expect "for the instructor" "$("$workbook" "${replay[@]:1}" --json | jq .score)" 30

    hand_in "$leaky" "home/chapters/$chapter/vector_double.cu"
    sed -n '/<pre>\[course\]/,/<\/pre>/{s/<[^>]*>//g; p}' "$page" >class.ini
    read -ra replay <<<"$(sed -n 's/.*<pre>\(\.\/workbook [^<]*\).*/\1/p' "$page" | tail -1)"
    expect "and for the student" "$("$workbook" "${replay[@]:1}" --json | jq .score)" 30
    expect "who sees no comment" "$(grep -c 'be kind' "$page")" 0
}

test_feedback_is_discreet() {
    mkdir -p in/1001
    echo "#error see $work/marks/overrides.csv" >in/1001/vector_double.cu
    class in
    echo '1001,1,10,Suspected of copying' >>marks/overrides.csv
    class in
    expect "no reason" "$(grep -rl Suspected marks/feedback)" ""
    expect "no path" "$(grep -rlF -e "$work" -e "$source_folder" marks/feedback)" ""
    expect_text "only that the mark was set" marks/feedback/1001.html "your instructor set this"
    expect_text "the instructor still has the reason" marks/grades.csv Suspected
}

run_test
