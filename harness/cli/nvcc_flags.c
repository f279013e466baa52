// GLib's parser cannot read "-Idir" or "-arch=sm_90", so these are taken out ahead of it.
#include "cli/nvcc_flags.h"

#include <string.h>

void nvcc_flags_clear(NvccFlags *flags)
{
    g_clear_pointer(&flags->others, g_ptr_array_unref);
    g_clear_pointer(&flags->preparing, g_strv_builder_unref);
    g_free(flags->standard);
    g_free(flags->architecture);
}

static bool take_folder(NvccFlags *flags, const char *value)
{
    // nvcc runs in another folder.
    g_autofree char *folder = g_canonicalize_filename(value, NULL);
    g_autofree char *flag = g_strconcat("-I", folder, NULL);
    g_strv_builder_add(flags->preparing, flag);
    return true;
}

static bool take_macro(NvccFlags *flags, const char *flag, const char *value)
{
    if (!g_regex_match_simple("^[A-Za-z_]", value, G_REGEX_RAW, 0))
        return command_fail(false, "%s takes a macro's name, and not \"%s\"", flag, value);
    g_autofree char *joined = g_strconcat(flag, value, NULL);
    g_strv_builder_add(flags->preparing, joined);
    return true;
}

static bool take_definition(NvccFlags *flags, const char *value)
{
    return take_macro(flags, "-D", value);
}

static bool take_removal(NvccFlags *flags, const char *value)
{
    return take_macro(flags, "-U", value);
}

static bool take_standard(NvccFlags *flags, const char *value)
{
    if (!g_regex_match_simple("^c\\+\\+(03|11|14|17|20)$", value, G_REGEX_RAW, 0))
        return command_fail(false, "-std takes c++03, c++11, c++14, c++17 or c++20");
    g_free(flags->standard);
    flags->standard = g_strdup(value);
    return true;
}

static bool take_architecture(NvccFlags *flags, const char *value)
{
    g_clear_pointer(&flags->architecture, g_free);
    if (g_str_equal(value, "native"))
        return true;
    if (!g_regex_match_simple("^(sm|compute)_[1-9]\\d{1,2}[af]?$", value, G_REGEX_RAW, 0))
        return command_fail(false, "-arch takes `native`, or one such as sm_80 or sm_90a");
    flags->architecture = g_strdup(strchr(value, '_') + 1);
    return true;
}

// The simulator stands in for NVIDIA's libraries, and chooses how to optimise.
static bool is_needless(const char *word)
{
    return g_regex_match_simple("^-(O[0-3]|g|lineinfo|l(cuda|cudart|cublas|m|pthread))$", word,
                                G_REGEX_RAW, 0);
}

typedef struct {
    const char *name;
    bool (*take)(NvccFlags *flags, const char *value);
} Flag;

// `*value` is NULL if it is the next word. NULL for a word that is no such flag.
static const Flag *find_flag(const char *word, const char **value)
{
    static const Flag known[] = {
        {"-I", take_folder},     {"-D", take_definition},      {"-U", take_removal},
        {"-std", take_standard}, {"-arch", take_architecture},
    };
    for (const Flag *flag = known; flag < known + G_N_ELEMENTS(known); flag++) {
        const bool is_letter = strlen(flag->name) == 2;
        const char *start = !is_letter && g_str_has_prefix(word, "--") ? word + 1 : word;
        if (!g_str_has_prefix(start, flag->name))
            continue;
        const char *rest = start + strlen(flag->name);
        *value = *rest == '\0' ? NULL : rest + (*rest == '=');
        if (is_letter || *rest == '\0' || *rest == '=')
            return flag;
    }
    return NULL;
}

bool nvcc_flags_take(int argc, char **argv, NvccFlags *flags)
{
    *flags = (NvccFlags){.others = g_ptr_array_new(), .preparing = g_strv_builder_new()};
    bool is_past_options = false;
    for (int i = 0; i < argc; i++) {
        is_past_options |= g_str_equal(argv[i], "--");
        const char *value = NULL;
        const Flag *flag = is_past_options ? NULL : find_flag(argv[i], &value);
        if (flag == NULL) {
            if (is_past_options || !is_needless(argv[i]))
                g_ptr_array_add(flags->others, argv[i]);
            continue;
        }
        if (value == NULL && ++i == argc)
            return command_fail(false, "%s needs a value", flag->name);
        if (!flag->take(flags, value != NULL ? value : argv[i]))
            return false;
    }
    g_ptr_array_add(flags->others, NULL);
    return true;
}
