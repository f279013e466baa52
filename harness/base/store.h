// Writes files so that a kill at any moment leaves each of them whole.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// The version of the JSON files that store_json writes.
enum { STORE_FORMAT = 1 };

// Each makes the folders above `path`. A negative `length` means a string.
bool store_folder(const char *path, GError **error);
bool store_bytes(const char *path, const char *bytes, gssize length, GError **error);
bool store_copy(const char *from, const char *path, GError **error); // keeps the executable bit

// Makes `parent`/N for the first free N, and returns N, or 0 if it cannot. Only one caller's mkdir
// can succeed, so no two get the same folder.
unsigned store_numbered_folder(const char *parent, GError **error);

// Adds `format` to the object, and writes it.
bool store_json(const char *path, json_t *object, GError **error);

// NULL if the file cannot be read, or is of another format.
json_t *store_load_json(const char *path, GError **error);

// An object's string, or NULL.
const char *store_text(const json_t *object, const char *key);

// The object under `key`, which is added if there is none. `parent` owns it.
json_t *store_object(json_t *parent, const char *key);

// Sets `error` from errno, and returns false.
bool store_fail(const char *action, const char *path, GError **error);

// Anyone's text as a name that is safe in a path and a link; no two texts share one. The caller
// frees it.
char *store_safe_name(const char *text);
