// Chooses how the sources are compiled.
#include "build/recipe.h"

#include <string.h>

bool source_is_c(const Source *source)
{
    return !source->is_header && g_str_has_suffix(source->name, ".c");
}

// nvcc would refuse CUDA under such a name, unless told with `-x cu`.
bool source_is_cpp(const Source *source)
{
    return !source->is_header &&
           g_regex_match_simple("\\.(cpp|cc|cxx)$", source->name, G_REGEX_RAW, 0) &&
           !g_regex_match_simple("__global__|__device__|<<<|\\.cuh?[\">]|<(thrust|cub)/",
                                 source->text, G_REGEX_RAW, 0);
}

bool source_is_cuda(const Source *source)
{
    return !source->is_header && !source_is_c(source) && !source_is_cpp(source);
}

bool sources_match(const GPtrArray *sources, const char *pattern)
{
    for (guint i = 0; i < sources->len; i++)
        if (g_regex_match_simple(pattern, ((const Source *)sources->pdata[i])->text, G_REGEX_RAW,
                                 0))
            return true;
    return false;
}

Recipe recipe_lean(const BuildSpec *spec)
{
    guint cuda_sources = 0;
    for (guint i = 0; i < spec->sources->len; i++)
        cuda_sources += source_is_cuda(spec->sources->pdata[i]);
    const char *architecture = spec->card.architecture;
    // Plain code for the GPU runs on later cards too, in case the toolkit is older than the card.
    if (spec->for_gpu && !spec->needs_exact_card)
        architecture = spec->workspace->toolchain.architecture;
    return (Recipe){
        .spec = spec,
        .architecture = architecture,
        .is_relocatable = cuda_sources > 1,
        .has_device_lambdas =
            sources_match(spec->sources, "\\]\\s*__(?:host|device)__[\\w\\s]*[({]"),
        .has_special_functions =
            spec->in_place ||
            sources_match(spec->sources, "\\bstd\\b(?!::(?:nothrow|size_t|u?int\\d+_t)\\b)"),
    };
}

bool recipe_widen(Recipe *recipe, const char *refusal)
{
    const BuildSpec *spec = recipe->spec;
    const Recipe lean = *recipe;
    recipe->has_device_lambdas = recipe->has_special_functions = true;
    // Only a whole program may launch from a kernel: an exercise's link lacks what that takes.
    recipe->is_relocatable |= spec->in_place && !spec->for_gpu &&
                              strstr(refusal, "requires separate compilation") != NULL;
    if (architecture_number(lean.architecture) == architecture_number(spec->card.architecture))
        recipe->architecture = spec->card.architecture;
    return !lean.has_device_lambdas || !lean.has_special_functions ||
           lean.is_relocatable != recipe->is_relocatable ||
           !g_str_equal(lean.architecture, recipe->architecture);
}
