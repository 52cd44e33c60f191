// Values to and from text, the same in every locale.
#include "scene/property_table.h"

#include "base/check.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 255 };

static const char separators[] = " \t\r\n,";
static const char *const switch_words[] = {"false", "true", "off", "on", "no", "yes", "0", "1", NULL};

// Appends the digits at `*text` to `number`, and moves past them. Returns how many there were.
static int read_digits(const char **text, size_t base, double *number)
{
    static const char symbols[] = "0123456789abcdef";
    for (int count = 0;; count++, ++*text) {
        const char *symbol = memchr(symbols, **text, base);
        if (symbol == NULL)
            return count;
        *number = *number * (double)base + (double)(symbol - symbols);
    }
}

static double read_sign(const char **text)
{
    double sign = **text == '-' ? -1 : 1;
    *text += **text == '-' || **text == '+';
    return sign;
}

// strtod follows the host's locale. This is exactly rounded up to 15 digits and 22 decimal places.
static bool parse_decimal(const char *text, double *number)
{
    double sign = read_sign(&text), mantissa = 0, exponent = 0;
    int whole = read_digits(&text, 10, &mantissa);
    text += *text == '.';
    int places = read_digits(&text, 10, &mantissa);
    if (*text == 'e') {
        text++;
        double exponent_sign = read_sign(&text);
        if (read_digits(&text, 10, &exponent) == 0 || exponent > 999)
            return false;
        exponent *= exponent_sign;
    }
    int shift = (int)exponent - places;
    double power = 1;
    for (int i = 0; i < shift || i < -shift; i++)
        power *= 10;
    *number = sign * (shift < 0 ? mantissa / power : mantissa * power);
    return whole + places > 0 && *text == '\0';
}

static const char *const *words_of(const sn_property *property)
{
    return property->info.type == SN_PROPERTY_SWITCH ? switch_words : property->info.choices;
}

static bool parse_word(const sn_property *property, const char *word, double *number)
{
    const char *const *words = words_of(property);
    for (int i = 0; words != NULL && words[i] != NULL; i++) {
        if (strcmp(word, words[i]) == 0) {
            *number = words == switch_words ? i % 2 : i;
            return true;
        }
    }
    if (property->info.type == SN_PROPERTY_BITS && strncmp(word, "0x", 2) == 0) {
        word += 2;
        *number = 0;
        return read_digits(&word, 16, number) > 0 && *word == '\0';
    }
    return words == NULL && parse_decimal(word, number);
}

// Copies the text in lower case, without the spaces and the one pair of brackets or quotes that may be around it.
static bool unwrap(const char *text, char *bare)
{
    static const char openers[] = "[(\"", closers[] = "])\"";
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\r\n", text[length - 1]) != NULL)
        length--;
    const char *opener = length >= 2 ? strchr(openers, text[0]) : NULL;
    if (opener != NULL && text[length - 1] == closers[opener - openers])
        text++, length -= 2;
    if (length > LONGEST_TEXT)
        return false;
    for (size_t i = 0; i < length; i++)
        bare[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    bare[length] = '\0';
    return true;
}

static bool parse_words(const sn_property *property, char *text, sn_value *value)
{
    for (bool more = true; more;) {
        text += strspn(text, " \t\r\n");
        char *end = text + strcspn(text, separators);
        char *next = end + strspn(end, " \t\r\n");
        more = *next != '\0';
        next += *next == ',';
        *end = '\0';
        if (value->count == SN_MAX_PROPERTY_NUMBERS || !parse_word(property, text, &value->numbers[value->count++]))
            return false;
        text = next;
    }
    return true;
}

sn_result sn_value_parse(const sn_property *property, const char *text, sn_value *value, sn_error *error)
{
    SN_REQUIRE(text, error);
    char bare[LONGEST_TEXT + 1];
    *value = (sn_value){0};
    if (unwrap(text, bare) && parse_words(property, bare, value))
        return SN_OK;
    char wanted[LONGEST_TEXT] = "numbers, parted by commas, with no unit";
    const char *const *words = words_of(property);
    for (int i = 0, length = 0; words != NULL && i <= property->info.max; i++)
        length += snprintf(wanted + length, sizeof wanted - (size_t)length, "%s%s", i > 0 ? " or " : "", words[i]);
    return SN_FAIL(error, SN_ERROR_ARGUMENT, "%s is \"%.60s\"; it takes %s", property->info.name, text, wanted);
}

// With the fewest digits that read back as the same number.
static void format_decimal(double number, double factor, bool as_double, char *word, size_t capacity)
{
    for (int precision = 6; precision <= 17; precision++) {
        (void)snprintf(word, capacity, "%.*g", precision, number * factor);
        char *mark = word + strspn(word, "+-e0123456789");
        if (*mark != '\0') {
            const char *after = mark + strcspn(mark, "0123456789");
            *mark = '.';
            memmove(mark + 1, after, strlen(after) + 1);
        }
        double read = 0;
        if (parse_decimal(word, &read) && (as_double ? read == number : (float)(read / factor) == (float)number))
            return;
    }
}

sn_result sn_value_format(const sn_property *property, const sn_value *value, double factor, char *text,
                          size_t capacity, sn_error *error)
{
    SN_REQUIRE(text, error);
    char whole[LONGEST_TEXT] = "";
    size_t length = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        char word[32];
        if (words_of(property) != NULL)
            (void)snprintf(word, sizeof word, "%s", words_of(property)[(int)value->numbers[i]]);
        else if (property->info.type == SN_PROPERTY_BITS)
            (void)snprintf(word, sizeof word, "0x%lx", (unsigned long)value->numbers[i]);
        else
            format_decimal(value->numbers[i], factor, property->doubles, word, sizeof word);
        length += (size_t)snprintf(whole + length, sizeof whole - length, "%s%s", i > 0 ? "," : "", word);
    }
    if (length >= capacity)
        return SN_FAIL(error, SN_ERROR_ARGUMENT, "capacity is %zu; the text needs %zu", capacity, length + 1);
    memcpy(text, whole, length + 1);
    return SN_OK;
}
