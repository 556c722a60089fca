#include "spind/json_file.h"
#include "spind/message.h"
#include "spind/text.h"

#include <string.h>

static char *read_json(const char *text)
{
    g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) value = json_file_parse(content, "f", &error);
    return value ? json_print(value) : g_strdup(error->message);
}

static void json_is_read_as_people_write_it(void)
{
    const char *const cases[][2] = {
        {"\xEF\xBB\xBF{\"a\":\xC2\xA0[1,\r\n2,],}", "{\"a\":[1,2]}"},
        {"// it's \"x\n{/* , */\"a\": \"/*,]//\"}", "{\"a\":\"/*,]//\"}"},
        {" \n", "f: the file is empty"},
        {"{}\n x", "f:2:2: trailing text*"},
        {"{\"a\":[,]}", "f:1:*not valid JSON*"},
        {"{\"a\":[{},{\"b\":1,\"b\":1}]}", "f: a[1].b: duplicate key"},
        {"{\"a\":\"x\\u0000y\"}", "f:1:8: \\u needs*"},
        {"{\"a\":\"\\uZZZZ\"}", "f:1:7: \\u needs*"},
        {"{\"a\":\"p /\\ q\"}", "*backslash*"},
        {"{\"я\": “b”}", "f:1:7: *straight double quotes*"},
        {"{\"a\": True}", "*lower case*"},
        {"{\"a\": \"\n\xE0\"}", "f:2: byte 0xE0 is not UTF-8*"},
        {"{\"a\": [1", "*ends too early*"},
        {"{\"a\": \"x\\", "*backslash*"},
        {"[]", "*one JSON object*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *got = read_json(cases[i][0]);
        if (!g_pattern_match_simple(cases[i][1], got))
            g_test_fail_printf("%s gave %s", cases[i][0], got);
    }
    g_autofree char *deep = g_strnfill(100000, '[');
    g_autofree char *refusal = read_json(deep);
    g_assert_cmpstr(refusal, ==, "f:1:65: nested deeper than the limit of 64");
}

static void paths_stay_in_their_folder(void)
{
    const char *const cases[][3] = {
        {"a/b.pml", "c.h", "a/c.h"},    {"a/b.pml", "../c.h", "c.h"}, {"b.pml", "x\\.\\y", "x/y"},
        {"a/b.pml", "../../c.h", NULL}, {"b.pml", "/etc/x", NULL},    {"b.pml", "x/..", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = path_resolve(cases[i][0], cases[i][1]);
        g_assert_cmpstr(path, ==, cases[i][2]);
    }
    for (const char *const *bad = (const char *[]){"", "/a", "a/", "a/../b", ".", NULL}; *bad;
         bad++)
        g_assert_false(path_is_plain(*bad));
    g_assert_true(path_is_plain(".../..a"));
}

static void text_cannot_steer_a_terminal(void)
{
    g_autofree char *shown = text_printable("я\033[2J\xC2\x9B\r\n\xFF", false);
    g_assert_cmpstr(shown, ==, "я\\x1b[2J\\x9b\\x0d\\x0a\xEF\xBF\xBD");
    g_autofree char *cut = text_excerpt("один\nдва три", 7);
    g_assert_cmpstr(cut, ==, "один д…");
}

static void messages_carry_files_and_refuse_damage(void)
{
    g_autoptr(Files) files = files_new();
    files_put_text(files, "empty", "");
    files_put_text(files, "a/b", "text");
    g_autoptr(Message) sent = message_new("x");
    json_set(sent->head, "files", message_add_files(sent, files));
    g_autoptr(GBytes) frame = message_encode(sent);
    size_t size;
    const guint8 *data = g_bytes_get_data(frame, &size);
    g_assert_cmpuint(message_frame_size(data, REQUEST_LIMITS, NULL), ==, size);
    g_assert_cmpuint(message_frame_size(data, (MessageLimits){4, size}, NULL), ==, 0);

    g_autoptr(Message) got = message_decode(frame, NULL);
    g_autoptr(Files) back = message_files(got, json_get(got->head, "files"), NULL);
    g_assert_cmpstr(g_bytes_get_data(files_get(back, "a/b"), NULL), ==, "text");
    g_assert_cmpstr(g_bytes_get_data(files_get(back, "empty"), NULL), ==, "");
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(frame, 0, size - 1);
    g_assert_null(message_decode(cut, NULL));
}

#define ADD(test) g_test_add_func("/common/" #test, test)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD(json_is_read_as_people_write_it);
    ADD(paths_stay_in_their_folder);
    ADD(text_cannot_steer_a_terminal);
    ADD(messages_carry_files_and_refuse_damage);
    return g_test_run();
}
