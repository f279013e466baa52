// printf in a kernel. The format is the student's, so each conversion is rebuilt from parts that
// are known to be safe before the C library sees it.
#include "sim/exec/ops/print.h"

#include "sim/exec/state/undefined.h"

#include <string.h>

enum { LONGEST_STRING = 4095, WIDEST_FIELD = 1024, MOST_ARGUMENTS = 32 };

typedef struct {
    ExecRun *run;
    GString *text;
    uint64_t next_address; // the arguments lie one after another, each aligned to its size
    int32_t taken;
} Printer;

// Gives 0 after a fault.
static uint64_t read_value(ExecRun *run, uint64_t address, uint32_t size)
{
    ExecPlaces places;
    exec_resolve(run, &places, EXEC_LOAD, PTX_SPACE_GENERIC, size,
                 exec_values(run->frame, PTX_OPERAND_ZERO), address);
    uint64_t value = 0;
    FOR_EACH_LANE (lane, places.lanes) {
        uint64_t states = 0;
        memcpy(&value, places.bytes[lane], size);
        memcpy(&states, places.states[lane], size);
        if (states != exec_low_bits(8 * size))
            exec_use_taint(run, exec_taint_in_memory(run, &places, lane, 0, size), run->lanes,
                           EXEC_USE_PRINT);
    }
    return value;
}

char *exec_read_string(ExecRun *run, uint64_t address)
{
    GString *const text = g_string_new(NULL);
    for (char c; text->len < LONGEST_STRING && (c = (char)read_value(run, address + text->len, 1));)
        g_string_append_c(text, c);
    exec_charge_bytes(run, text->len << 10);
    return g_string_free(text, FALSE);
}

static uint64_t take_argument(Printer *printer, uint32_t size)
{
    const uint64_t address = (printer->next_address + size - 1) / size * size;
    printer->next_address = address + size;
    printer->taken++;
    return read_value(printer->run, address, size);
}

// count = "*" | digit*
static int read_count(Printer *printer, const char **at)
{
    int64_t count = 0;
    if (**at == '*') {
        count = (int32_t)take_argument(printer, 4);
        ++*at;
    }
    for (; g_ascii_isdigit(**at); ++*at)
        count = CLAMP(10 * count + (**at - '0'), -WIDEST_FIELD, WIDEST_FIELD);
    return (int)CLAMP(count, -WIDEST_FIELD, WIDEST_FIELD);
}

typedef struct {
    char flags[8];
    int width;
    int precision; // negative if there is none
    uint32_t integer_bits;
    char letter;
} Conversion;

// conversion = flag* count ("." count)? ("h" | "hh" | "l" | "ll" | "z" | "j" | "t")? letter
static const char *read_conversion(Printer *printer, const char *at, Conversion *conversion)
{
    *conversion = (Conversion){.precision = -1, .integer_bits = 32};
    for (; *at && strchr("-+ #0", *at); at++)
        if (!strchr(conversion->flags, *at))
            conversion->flags[strlen(conversion->flags)] = *at;
    conversion->width = read_count(printer, &at);
    if (*at == '.') {
        at++;
        conversion->precision = read_count(printer, &at);
    }
    for (; *at && strchr("hlzjt", *at); at++)
        conversion->integer_bits = *at == 'h' ? MAX(conversion->integer_bits / 2, 8) : 64;
    conversion->letter = *at;
    return *at ? at + 1 : at;
}

// Appends the one argument that follows `type`, which is a length and a letter.
static void append(Printer *printer, const Conversion *conversion, const char *type, ...)
{
    g_autofree char *precision =
        conversion->precision < 0 ? g_strdup("") : g_strdup_printf(".%d", conversion->precision);
    g_autofree char *format =
        g_strdup_printf("%%%s%.0d%s%s", conversion->flags, conversion->width, precision, type);
    va_list argument;
    va_start(argument, type);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    g_string_append_vprintf(printer->text, format, argument);
#pragma GCC diagnostic pop
    va_end(argument);
}

static bool convert(Printer *printer, const Conversion *conversion)
{
    const char letter = conversion->letter;
    const char long_type[] = {'l', 'l', letter, '\0'};
    const uint32_t bits = conversion->integer_bits;
    if (letter == '\0')
        return false;
    if (strchr("diouxX", letter)) {
        const uint64_t value = take_argument(printer, MAX(bits / 8, 4)) & exec_low_bits(bits);
        append(printer, conversion, long_type,
               strchr("di", letter) ? (long long)exec_sign_extend(value, bits) : (long long)value);
    } else if (strchr("eEfFgGaA", letter)) {
        append(printer, conversion, long_type + 2, exec_as_double(take_argument(printer, 8)));
    } else if (letter == 'c') {
        append(printer, conversion, "c", (int)take_argument(printer, 4));
    } else if (letter == 'p') {
        append(printer, conversion, "p", (void *)(uintptr_t)take_argument(printer, 8));
    } else if (letter == 's') {
        const uint64_t address = take_argument(printer, 8);
        g_autofree char *text = address ? exec_read_string(printer->run, address) : NULL;
        append(printer, conversion, "s", text ? text : "(null)");
    } else if (letter == '%') {
        g_string_append_c(printer->text, '%');
    } else {
        return false;
    }
    return true;
}

int32_t exec_print(ExecRun *run, uint64_t format_address, uint64_t arguments_address)
{
    if (format_address == 0)
        return -1;
    g_autofree char *format = exec_read_string(run, format_address);
    g_autoptr(GString) text = g_string_new(NULL);
    Printer printer = {run, text, arguments_address, 0};
    for (const char *at = format; *at && !exec_has_stopped(run);) {
        const char *const start = at++;
        Conversion conversion;
        if (*start == '%' && printer.taken < MOST_ARGUMENTS) {
            at = read_conversion(&printer, at, &conversion);
            if (convert(&printer, &conversion))
                continue;
        }
        g_string_append_len(text, start, at - start);
    }
    exec_charge_bytes(run, text->len << 10);
    if (!exec_has_stopped(run))
        EXEC_ANNOUNCE(run, print, text->str, text->len);
    return printer.taken;
}
