// Reads and writes image files with GraphicsMagick.
//
// The library never sees a file's name, in which it would take "[2]", "%d", "@" or "text:" as
// instructions, and it is never left to choose among its many other decoders.
#include "picture.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#include <magick/api.h>

enum { JPEG_QUALITY = 92, GENERATED_WIDTH = 96, GENERATED_HEIGHT = 60 };

// One use of the library, on one file.
typedef struct {
    const char *path;
    ImageInfo *options;
    ExceptionInfo problem;
} Codec;

static Codec codec_open(const char *path, const char *format)
{
    Codec codec = {.path = path};
    // The library's own signal handlers would hide a crash in the code being run.
    InitializeMagickEx(NULL, MAGICK_OPT_NO_SIGNAL_HANDER, NULL);
    GetExceptionInfo(&codec.problem);
    codec.options = CloneImageInfo(NULL);
    snprintf(codec.options->filename, MaxTextExtent, "%s:image", format);
    return codec;
}

static void codec_close(Codec *codec)
{
    DestroyImageInfo(codec->options);
    DestroyExceptionInfo(&codec->problem);
    DestroyMagick();
}

static bool refuse(const char *path, const char *what, const char *cause)
{
    fflush(stdout);
    fprintf(stderr, "%s: %s: %s\n", path, what, cause);
    return false;
}

static const char *codec_cause(const Codec *codec)
{
    return codec->problem.reason ? codec->problem.reason : "GraphicsMagick gave no reason";
}

// ---- Reading ----

enum { START_BYTES = 4 };

static const char *format_of(const char start[START_BYTES])
{
    if (memcmp(start, "\x89PNG", 4) == 0)
        return "PNG";
    if (memcmp(start, "\xff\xd8\xff", 3) == 0)
        return "JPEG";
    if (memcmp(start, "BM", 2) == 0)
        return "BMP";
    return start[0] == 'P' && start[1] >= '1' && start[1] <= '7' ? "PNM" : NULL;
}

// Names the format by the file's first bytes, or says why it cannot and returns NULL.
static const char *identify(FILE *file, const char *path)
{
    char start[START_BYTES] = {0};
    const size_t length = fread(start, 1, sizeof start, file);
    if (ferror(file))
        refuse(path, "cannot read it", strerror(errno));
    else if (length == 0)
        refuse(path, "not an image", "the file is empty");
    else if (format_of(start))
        return format_of(start);
    else
        refuse(path, "unknown format", "it does not start as a BMP, PNG, JPEG or PNM image does");
    return NULL;
}

static bool last_jpeg_scan_ends(FILE *file)
{
    enum { MARKER = 0xff, START_OF_SCAN = 0xda, END_OF_IMAGE = 0xd9 };
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    bool ended = false;
    for (int before = 0, byte = getc(file); byte != EOF; before = byte, byte = getc(file))
        if (before == MARKER && (byte == START_OF_SCAN || byte == END_OF_IMAGE))
            ended = byte == END_OF_IMAGE;
    return ended;
}

// Some cameras pad their segments or mislabel a header. Many bytes left over after a scan are
// another matter: the decoder lost its way in it.
static bool is_harmless_jpeg_quirk(const char *warning)
{
    enum { MOST_PADDING = 8 };
    if (strstr(warning, "extraneous bytes")) {
        const bool after_scan = strstr(warning, "marker 0xd9") != NULL;
        const long bytes = strtol(warning + strcspn(warning, "0123456789"), NULL, 10);
        return !after_scan || bytes <= MOST_PADDING;
    }
    return strstr(warning, "Invalid SOS parameters") || strstr(warning, "unknown JFIF revision");
}

// A decoder that meets damage may only warn, and fill the rest of the image with grey.
static const char *find_damage(const Codec *codec, const Image *image)
{
    if (!image || codec->problem.severity >= ErrorException)
        return codec_cause(codec);
    if (codec->problem.severity != CorruptImageWarning)
        return NULL;
    if (!is_harmless_jpeg_quirk(codec_cause(codec)))
        return codec_cause(codec);
    // Only the first warning is reported, so a harmless one can hide a missing end.
    return last_jpeg_scan_ends(codec->options->file) ? NULL : "the file ends early";
}

static Image *decode(Codec *codec, bool header_only)
{
    if (fseek(codec->options->file, 0, SEEK_SET) != 0) {
        refuse(codec->path, "not an ordinary file", strerror(errno));
        return NULL;
    }
    Image *image = (header_only ? PingImage : ReadImage)(codec->options, &codec->problem);
    const char *damage = find_damage(codec, image);
    if (!damage)
        return image;
    const bool too_large = codec->problem.severity == ResourceLimitError;
    refuse(codec->path, too_large ? "the image is too large" : "the image is damaged", damage);
    DestroyImageList(image);
    return NULL;
}

// Looks at the header alone, so that a huge image is refused before it takes time or memory.
static bool fits_contract(Codec *codec)
{
    Image *header = decode(codec, true);
    if (!header)
        return false;
    const unsigned long width = header->columns;
    const unsigned long height = header->rows;
    DestroyImageList(header);
    if (width <= PICTURE_MAX_SIDE && height <= PICTURE_MAX_SIDE &&
        width * height <= PICTURE_MAX_PIXELS)
        return true;
    char cause[160];
    snprintf(cause, sizeof cause, "%lu x %lu is past the limit of %d a side and %d pixels in all",
             width, height, PICTURE_MAX_SIDE, PICTURE_MAX_PIXELS);
    return refuse(codec->path, "the image is too large", cause);
}

// GraphicsMagick finds a JPEG's EXIF data by itself, but passes over a PNG's eXIf chunk.
static void adopt_png_orientation(FILE *file, Image *image)
{
    enum { SIGNATURE_BYTES = 8, CHECKSUM_BYTES = 4, PREFIX_BYTES = 6, MOST_EXIF_BYTES = 1 << 16 };
    // A chunk starts with its length, high byte first, and its name.
    unsigned char head[8];
    long skip = SIGNATURE_BYTES;
    for (int from = SEEK_SET; fseek(file, skip, from) == 0; from = SEEK_CUR) {
        if (fread(head, sizeof head, 1, file) != 1 || head[0] >= 0x7f)
            return;
        const long length = (long)head[0] << 24 | head[1] << 16 | head[2] << 8 | head[3];
        skip = length + CHECKSUM_BYTES;
        if (memcmp(head + 4, "eXIf", 4) != 0)
            continue;

        unsigned char profile[PREFIX_BYTES + MOST_EXIF_BYTES] = "Exif"; // as a JPEG's starts
        const size_t wanted = length < MOST_EXIF_BYTES ? (size_t)length : MOST_EXIF_BYTES;
        SetImageProfile(image, "EXIF", profile,
                        PREFIX_BYTES + fread(profile + PREFIX_BYTES, 1, wanted, file));
        const ImageAttribute *turn = GetImageAttribute(image, "EXIF:Orientation");
        if (turn && turn->value && turn->value[0] >= '1' && turn->value[0] <= '8')
            image->orientation = (OrientationType)(turn->value[0] - '0');
        return;
    }
}

static bool export_upright(Codec *codec, Image *image, Picture *picture)
{
    Image *upright = NULL;
    if (TransformColorspace(image, RGBColorspace))
        upright = AutoOrientImage(image, image->orientation, &codec->problem);
    if (!upright)
        return refuse(codec->path, "cannot convert it", codec_cause(codec));

    bool ok = picture_create(picture, (int)upright->columns, (int)upright->rows, PICTURE_BGR);
    if (ok && !DispatchImage(upright, 0, 0, upright->columns, upright->rows, "BGR", CharPixel,
                             picture->pixels, &codec->problem)) {
        ok = refuse(codec->path, "cannot convert it", codec_cause(codec));
        picture_destroy(picture);
    }
    DestroyImage(upright);
    return ok;
}

bool picture_read(Picture *picture, const char *path)
{
    *picture = (Picture){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return refuse(path, "cannot open it", strerror(errno));

    bool ok = false;
    const char *format = identify(file, path);
    if (format) {
        Codec codec = codec_open(path, format);
        codec.options->file = file;
        codec.options->subrange = 1; // the first image, where a file holds several
        Image *image = fits_contract(&codec) ? decode(&codec, false) : NULL;
        if (image && strcmp(format, "PNG") == 0)
            adopt_png_orientation(file, image);
        ok = image && export_upright(&codec, image, picture);
        DestroyImageList(image);
        codec_close(&codec);
    }
    fclose(file);
    return ok;
}

// ---- Writing ----

// Names the format by the path's ending, or says why it cannot and returns NULL.
static const char *format_for(const char *path, int channels)
{
    const struct {
        const char *ending;
        const char *format;
    } formats[] = {
        {".bmp", "BMP"},
        {".png", "PNG"},
        {".jpg", "JPEG"},
        {".jpeg", "JPEG"},
        {".ppm", "PPM"},
        {".pgm", "PGM"},
        {".pnm", channels == PICTURE_GRAY ? "PGM" : "PPM"},
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < sizeof formats / sizeof formats[0]; i++)
        if (LocaleCompare(ending, formats[i].ending) == 0)
            return formats[i].format;
    refuse(path, "unknown format", "end the name in .bmp, .png, .jpg, .jpeg, .ppm, .pgm or .pnm");
    return NULL;
}

// An image replaces only an image, so that a slip of the keyboard costs no other work.
static bool may_replace(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return true;
    char start[START_BYTES] = {0};
    const bool is_empty = fread(start, 1, sizeof start, file) == 0;
    fclose(file);
    return is_empty || format_of(start) ||
           refuse(path, "it is left as it is", "it exists, and is not an image");
}

bool picture_can_write(const char *path)
{
    return format_for(path, PICTURE_BGR) && may_replace(path);
}

// Writes beside the file and then renames, so that `path` never holds half an image.
static bool save(const char *path, const void *bytes, size_t length)
{
    enum { MOST_TRIES = 100 };
    char draft[FILENAME_MAX];
    FILE *file = NULL;
    for (int number = 0; !file && number < MOST_TRIES; number++) {
        if (snprintf(draft, sizeof draft, "%s.part%d", path, number) >= (int)sizeof draft)
            return refuse(path, "cannot write it", "the name is too long");
        file = fopen(draft, "wbx");
    }
    if (!file)
        return refuse(path, "cannot write it", strerror(errno));

    bool ok = fwrite(bytes, 1, length, file) == length;
    ok = fclose(file) == 0 && ok;
#ifdef _WIN32
    if (ok)
        remove(path); // there, rename does not replace
#endif
    if (ok && rename(draft, path) == 0)
        return true;
    refuse(path, "cannot write it", strerror(errno));
    remove(draft);
    return false;
}

bool picture_write(const Picture *picture, const char *path)
{
    const char *format = format_for(path, picture->channels);
    if (!format || !may_replace(path))
        return false;
    const bool gray = picture->channels == PICTURE_GRAY;
    Codec codec = codec_open(path, format);
    Image *image = ConstituteImage((unsigned long)picture->width, (unsigned long)picture->height,
                                   gray ? "I" : "BGR", CharPixel, picture->pixels, &codec.problem);
    void *bytes = NULL;
    size_t length = 0;
    if (image) {
        snprintf(image->magick, MaxTextExtent, "%s", format);
        image->depth = 8;
        codec.options->type = gray ? GrayscaleType : TrueColorType;
        if (strcmp(format, "JPEG") == 0)
            codec.options->quality = JPEG_QUALITY;
        bytes = ImageToBlob(codec.options, image, &length, &codec.problem);
        DestroyImage(image);
    }
    const bool ok =
        bytes ? save(path, bytes, length) : refuse(path, "cannot encode it", codec_cause(&codec));
    MagickFree(bytes);
    codec_close(&codec);
    return ok;
}

// ---- A driver's arguments ----

bool picture_from_arguments(Picture *picture, int argc, char **argv)
{
    *picture = (Picture){0};
    if (argc == 3)
        return picture_can_write(argv[2]) && picture_read(picture, argv[1]);
    if (argc > 1) {
        fputs("Give two images, IN OUT, or none for a test card.\n", stderr);
        return false;
    }
    if (!picture_generate(picture, GENERATED_WIDTH, GENERATED_HEIGHT))
        return false;
    puts("No IN and OUT images were given, so this test card is the input:");
    picture_print(picture);
    return true;
}

bool picture_to_arguments(const Picture *picture, int argc, char **argv)
{
    if (argc != 3) {
        puts("The result:");
        picture_print(picture);
        return true;
    }
    if (!picture_write(picture, argv[2]))
        return false;
    printf("Wrote %s (%d x %d).\n", argv[2], picture->width, picture->height);
    return true;
}
