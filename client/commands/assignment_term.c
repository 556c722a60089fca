/* spinctl assignment list|extend|group */
#include "commands/assignment.h"

#include "grading/student_text.h"
#include "grading/terms_request.h"
#include "moment.h"

static void print_assignment(Page *page, const cJSON *assignment)
{
    page_add(page, BOLD, "%s", json_text(assignment, "name"));
    if (json_text(assignment, "due"))
        page_add(page, PLAIN, ", due %s UTC", json_text(assignment, "due"));
    if (json_number(assignment, "late_penalty", 0) > 0)
        page_add(page, PLAIN, ", -%g%% for each late day",
                 json_number(assignment, "late_penalty", 0));
    if (json_text(assignment, "group"))
        page_add(page, PLAIN, ", in the group %s", json_text(assignment, "group"));
    if (cJSON_IsNumber(json_get(assignment, "students")))
        page_add(page, PLAIN, ", handed in by %" G_GINT64_FORMAT,
                 json_int(assignment, "students", 0));
    if (json_int(assignment, "graded_run", 0))
        page_add(page, PLAIN, ", graded in run %" G_GINT64_FORMAT,
                 json_int(assignment, "graded_run", 0));
    page_line(page, GREEN, "%s", json_flag(assignment, "released") ? ", released" : "");
    json_each (terms, json_get(assignment, "enrolments")) {
        page_add(page, PLAIN, "  %s", json_text(terms, "student"));
        if (json_text(terms, "group"))
            page_add(page, PLAIN, ", in the group %s", json_text(terms, "group"));
        if (json_text(terms, "due"))
            page_add(page, PLAIN, ", due %s UTC", json_text(terms, "due"));
        page_end_line(page);
    }
    json_each (receipt, json_get(assignment, "handins")) {
        page_add(page, PLAIN, "  ");
        student_text_receipt(page, receipt);
    }
}

static int list(Cli *cli, GError **error)
{
    g_autoptr(Message) request = message_new("assignments");
    g_autoptr(Message) reply =
        cli_parse(cli, NULL, 0, 0, error) ? client_call(cli_client(cli), request, error) : NULL;
    if (!reply || cli_print_json(cli, reply->head))
        return EXIT_SUCCESS;
    g_auto(Page) page = page_for_stdout();
    json_each (assignment, json_get(reply->head, "assignments"))
        print_assignment(&page, assignment);
    if (!page.text->len)
        page_line(&page, PLAIN, "no assignments");
    page_print(&page);
    return EXIT_SUCCESS;
}

/* Sets one term for each of the students. The word "none" takes it away. */
static Message *set_term(Cli *cli, const char *type, const char *key, const char *value,
                         char *const *names, GError **error)
{
    g_autoptr(Message) request = terms_request(type, cli->args[0], (const char *const *)names);
    json_set_text(request->head, key, g_str_equal(value, "none") ? NULL : value);
    return client_call(cli_client(cli), request, error);
}

static int extend(Cli *cli, GError **error)
{
    g_autofree char *typed = NULL;
    const GOptionEntry entries[] = {
        {"due", 0, 0, G_OPTION_ARG_STRING, &typed, "Their own date, or \"none\" (required)",
         "TIME"},
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(cli, entries, 2, CLI_ANY_NUMBER, error))
        return EXIT_TROUBLE;
    if (!typed)
        return fault(error, FAULT_INPUT, "say until when, such as: --due 2027-03-08");
    bool ends = g_str_equal(typed, "none");
    g_autofree char *due = ends ? g_strdup(typed) : moment_parse_due(typed, error);
    g_autoptr(Message) reply =
        due ? set_term(cli, "extend", "due", due, cli->args + 1, error) : NULL;
    g_autofree char *who = g_strjoinv(", ", cli->args + 1);
    if (reply)
        assignment_say(cli, reply->head, "%s is due for %s %s%s%s", cli->args[0], who,
                       ends ? "as for all" : "at ", ends ? "" : due, ends ? "" : " UTC");
    return EXIT_SUCCESS;
}

static int group(Cli *cli, GError **error)
{
    g_autoptr(Message) reply =
        cli_parse(cli, NULL, 3, CLI_ANY_NUMBER, error)
            ? set_term(cli, "team", "group", cli->args[1], cli->args + 2, error)
            : NULL;
    g_autofree char *who = reply ? g_strjoinv(", ", cli->args + 2) : NULL;
    if (reply)
        assignment_say(cli, reply->head, "the group of %s is now: %s", who, cli->args[1]);
    return EXIT_SUCCESS;
}

const Command assignment_list = {"assignment list", "",
                                 "List the assignments, with your own date and receipts",
                                 "  spinctl assignment list\n", list};

const Command assignment_extend = {
    "assignment extend", "NAME STUDENT...",
    "Give students, and so their groups, a date of their own (staff)",
    "  spinctl assignment extend lab1 s001 --due 2027-03-08\n", extend};

const Command assignment_group = {
    "assignment group", "NAME GROUP STUDENT...",
    "Put students into a group, whose hand-ins count for all of them (staff)\n"
    "The GROUP \"none\" takes them out of theirs.",
    "  spinctl assignment group lab1 red s001 s002\n", group};
