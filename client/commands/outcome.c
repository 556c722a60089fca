#include "commands/outcome.h"

#include "gradebook/gradebook.h"
#include "grading/output.h"
#include "report/run_json.h"
#include "report/run_text.h"
#include "report/stage_times.h"
#include "report/sweep_text.h"

RunView *outcome_open(Cli *cli, const char *argument, GError **error)
{
    g_autoptr(cJSON) name = run_view_parse_name(argument, error);
    return name ? run_view_open(cli_client(cli), name, error) : NULL;
}

bool outcome_print(Cli *cli, RunView *view, GError **error)
{
    if (gradebook_is_graded(view))
        return output_class(cli, view, &(Output){0}, error);
    if (!run_view_load(view, error) ||
        !run_view_load_evidence(
            view, cli->json ? run_view_may_have_remarks : run_text_needs_evidence, error))
        return false;
    if ((cli->json || sweep_occurs(view)) && !stage_times_load(view, error))
        return false;
    g_autoptr(cJSON) json = cli->json ? run_json(view, false) : NULL;
    if (cli_print_json(cli, json))
        return true;
    g_auto(Page) page = page_for_stdout();
    run_text(&page, view, TEXT_BRIEF);
    page_print(&page);
    return true;
}

int outcome_conclude(Cli *cli, RunView *view, GError **error)
{
    if (!outcome_print(cli, view, error))
        return EXIT_TROUBLE;
    if (gradebook_is_graded(view))
        return json_is(view->summary, "state", "done") ? EXIT_SUCCESS : EXIT_TROUBLE;
    const cJSON *counts = json_get(view->summary, "counts");
    if (!json_first(view->results) && json_text(json_get(view->summary, "options"), "test"))
        fault(error, FAULT_INPUT, "nothing to check: no TASK/TEST matches \"%s\"",
              json_text(json_get(view->summary, "options"), "test"));
    return json_int(counts, "error", 0)  ? EXIT_TROUBLE
           : json_int(counts, "fail", 0) ? EXIT_SOME_FAIL
                                         : EXIT_ALL_PASS;
}

int outcome_await(Cli *cli, const cJSON *run, FollowMode mode, GError **error)
{
    g_autoptr(RunView) view = run_view_open(cli_client(cli), run, error);
    return view && follow_run(view, mode, error) ? outcome_conclude(cli, view, error)
                                                 : EXIT_TROUBLE;
}
