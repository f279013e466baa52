#!/usr/bin/env bash
# Steps in a class, in a student's zip and in a handout.
# shellcheck source=tests/class/class.sh
source "$(dirname "$0")/class.sh"

saxpy=$source_folder/solutions/01a_saxpy/textbook.cu

test_steps_count_where_they_are_named() {
    hand_in "$right" in/keen/vector_double.cu
    hand_in "$saxpy" in/keen/saxpy.cu
    hand_in "$right" in/plain/vector_double.cu
    class in
    expect "with no list, a step is no column" "$(marks_table)" \
        "id,$chapter,total keen,85,85 plain,85,85"
    expect_text "but it is named" marks/summary.html "not graded: 01a_saxpy"
    class in --chapters 1-1
    expect "nor is it in a range" "$(marks_table)" "id,$chapter,total keen,85,85 plain,85,85"

    printf '%s\n' 'Student,ID,Vector double (1),Vector double: step 1a (2)' \
        'Points Possible,,85,17' keen,1,, plain,2,, >export.csv
    class in --chapters 1a,1 --gradebook export.csv
    expect "named, it counts" "$(marks_table)" "id,01a_saxpy,$chapter,total keen,85,85,170 plain,0,85,85"
    expect "in its own column" "$(tail -n 2 marks/gradebook.csv | xargs)" \
        "keen,1,85.00,17.00 plain,2,85.00,0.00"
    expect "with its source and its stub" "$(echo marks/{sources/01a_saxpy/*,base/01a_saxpy}/*)" \
        "marks/sources/01a_saxpy/keen/saxpy.cu marks/base/01a_saxpy/saxpy.cu"

    hand_in "$saxpy" late/plain/attempt.cu
    echo 'keen,1a,40,Late' >>marks/overrides.csv
    class late --student plain --chapters 1a
    expect "a regrade and an override" "$(marks_table)" \
        "id,01a_saxpy,$chapter,total keen,40,85,125 plain,85,85,170"
}

test_a_step_is_packed() {
    "$workbook" init home
    cp "$saxpy" "home/chapters/$chapter/saxpy.cu"
    rm home/chapters/08_reduction/warp_sum.cu # as in a folder from before that step
    expect "pack" "$(exit_code_of "$workbook" pack)" 0
    expect "takes its file alone" "$(unzip -Z1 home/submission.zip)" "chapters/$chapter/saxpy.cu"
    expect "and knows that zip again" "$(exit_code_of "$workbook" pack 1a)" 0
    hand_in home/submission.zip in/one.zip
    class in
    expect "an upload of steps alone needs no list" "$(marks_table)" "id,01a_saxpy,total one,85,85"
}

test_a_step_is_handed_out() {
    use_a_copy
    local folder=chapters/08_reduction
    copy_the_step copy 08b_again again.cu
    sed -i '/^title/a after = 08a' "copy/$folder/grading/08b_again/exercise.ini"
    echo '// the answer' | tee -a "copy/$folder"/{warp_sum,again,reduction}.cu
    expect "a step alone" "$(exit_code_of "$workbook" handout repo --chapters 8b)" 0
    expect "comes with its lesson, and no other step" "$(cd "repo/$folder" && echo *.md *.cu grading/08*)" \
        "README.md again.cu reduction.cu grading/08b_again"
    expect "and no answer" "$(grep -rl '// the answer' repo; ls -d repo/solutions 2>/dev/null)" ""

    git clone -q repo student
    expect "it alone is listed" "$(listed_in student)" 08b_again
    cp copy/solutions/08b_again/textbook.cu "student/$folder/again.cu"
    expect "the workflow passes it" "$(exit_code_of run_workflow student)" 0
    expect "on the recorded counts" "$(jq .score student/.workbook/progress/08b_again.json)" 85
    echo 'not CUDA' >"student/$folder/again.cu"
    expect "and fails it" "$(exit_code_of run_workflow student)" 1

    sed -i '1i // A mended stub.' "copy/$folder/grading"/{,08b_again/}stub/*.cu
    expect "the rest is released" "$(exit_code_of "$workbook" handout repo --chapters 8,8a)" 0
    expect "and is pulled over the student's work" "$(exit_code_of git -C student pull --ff-only)" 0
    expect "for their files never change" "$(cd student && grep -l mended $folder/*.cu)" ""
    expect "all is listed" "$(listed_in student)" "08a_warp_sum 08b_again 08_reduction"
}

test_no_list_hands_out_no_step() {
    use_a_copy
    find copy/chapters -mindepth 1 -maxdepth 1 ! -name "$chapter" -exec rm -r {} +
    expect "a bundle" "$(exit_code_of "$workbook" gradescope bundle.zip)" 0
    expect_text "keeps its points" out "points to 85."
    expect_text "and tells of the steps" out "Steps such as 01a"
    expect "which it lacks" "$(unzip -Z1 bundle.zip | grep saxpy)" ""
}

test_a_renewed_handout_drops_the_old_form() {
    use_a_copy
    local grading=chapters/$chapter/grading old=$source_folder/tests/promises/release-1.0
    cp -r "$old/handout/chapters/13_scale" copy/chapters/
    cp -r "$old/handout" repo
    mkdir -p "repo/$grading"
    echo old | tee "repo/$grading"/{chapter.ini,hints.ini,call.c}
    git init -q repo
    git -C repo add --all
    git -C repo -c user.name=Someone -c user.email=someone@example.invalid commit -qm "Release 1.0"
    expect "a release" "$(exit_code_of "$workbook" handout repo --chapters 1)" 0
    expect "ours has the new form alone" "$(cd "repo/$grading" && echo *.ini *.c)" "exercise.ini cases.c"
    expect "theirs is as it was" "$(diff -r {"$old/handout",repo}/chapters/13_scale)" ""
}

run_test
