# Grades every exercise on the simulator. One that is not started does not fail the run.
name: Grade

on: [push, workflow_dispatch]

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    container: nvidia/cuda:13.0.0-devel-ubuntu24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Grade
        shell: bash
        run: |
          ./workbook --version
          status=0
          exercises=$(./workbook exercise-names)
          for exercise in $exercises; do
            ./workbook grade "$exercise" --backend sim && continue
            (($? != 2)) || continue # the course file leaves it out
            grep -Eq '"verdict": *"todo"' ".workbook/progress/$exercise.json" || status=1
          done
          exit "$status"
