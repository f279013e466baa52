// What the class's unit tests share: the workbook's exercises, and a folder to write in.
#pragma once

#include "base/scratch.h"
#include "course/course.h"
#include "trials.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    Workspace *workspace;
    GPtrArray *exercises;
    Scratch *scratch;
    GPtrArray *paths; // those that fixture_path has returned
} Fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

// Both return a path in the folder, which the fixture owns.
const char *fixture_path(Fixture *fixture, const char *name);
const char *fixture_write(Fixture *fixture, const char *name, const char *text);

void assert_contains(const char *text, const char *part);
