#include "promela/text/operator.h"

#include <string.h>

#define SIGN(first, second) ((first) << 8 | (second))

static int code_of(const char *sign)
{
    return sign[0] && !(sign[1] && sign[2]) ? SIGN((guchar)sign[0], (guchar)sign[1]) : 0;
}

int pml_binding(const char *sign)
{
    static const struct {
        int code, binding;
    } SIGNS[] = {
        {SIGN('|', '|'), 1}, {SIGN('&', '&'), 2}, {SIGN('|', 0), 3},   {SIGN('^', 0), 4},
        {SIGN('&', 0), 5},   {SIGN('=', '='), 6}, {SIGN('!', '='), 6}, {SIGN('<', 0), 7},
        {SIGN('>', 0), 7},   {SIGN('<', '='), 7}, {SIGN('>', '='), 7}, {SIGN('<', '<'), 8},
        {SIGN('>', '>'), 8}, {SIGN('+', 0), 9},   {SIGN('-', 0), 9},   {SIGN('*', 0), 10},
        {SIGN('/', 0), 10},  {SIGN('%', 0), 10},
    };
    int code = code_of(sign);
    for (size_t i = 0; i < G_N_ELEMENTS(SIGNS); i++)
        if (SIGNS[i].code == code)
            return SIGNS[i].binding;
    return 0;
}

bool pml_is_comparison(const char *sign)
{
    int binding = pml_binding(sign);
    return binding == 1 || binding == 2 || binding == 6 || binding == 7;
}

static bool compare(int code, gint64 left, gint64 right)
{
    switch (code) {
    case SIGN('|', '|'):
        return left || right;
    case SIGN('&', '&'):
        return left && right;
    case SIGN('=', '='):
        return left == right;
    case SIGN('!', '='):
        return left != right;
    case SIGN('<', 0):
        return left < right;
    case SIGN('>', 0):
        return left > right;
    case SIGN('<', '='):
        return left <= right;
    default:
        return left >= right;
    }
}

bool pml_apply(const char *sign, gint64 left, gint64 right, gint64 *value)
{
    guint64 a = left, b = right;
    if (pml_is_comparison(sign)) {
        *value = compare(code_of(sign), left, right);
    } else if (*sign == '/' || *sign == '%') {
        if (!right || (right == -1 && left == G_MININT64))
            return false;
        *value = *sign == '/' ? left / right : left % right;
    } else if (*sign == '<' || *sign == '>') {
        if (b > 31)
            return false;
        *value = *sign == '<' ? (gint64)(a << b) : left >> b;
    } else {
        *value = (gint64)(*sign == '+'   ? a + b
                          : *sign == '-' ? a - b
                          : *sign == '*' ? a * b
                          : *sign == '&' ? a & b
                          : *sign == '|' ? a | b
                                         : a ^ b);
    }
    return true;
}

gint64 pml_apply_unary(char sign, gint64 operand)
{
    return sign == '!'   ? !operand
           : sign == '~' ? ~operand
           : sign == '-' ? (gint64)(0 - (guint64)operand)
                         : operand;
}

int pml_character_code(const char *literal)
{
    static const char LETTERS[] = "nrtf", CODES[] = "\n\r\t\f";
    if (literal[1] != '\\')
        return (guchar)literal[1];
    const char *letter = strchr(LETTERS, literal[2]);
    return letter ? CODES[letter - LETTERS] : (guchar)literal[2];
}
