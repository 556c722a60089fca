#include "simulate/simulation.h"

#include "cli.h"

static void forget_run(Simulation *simulation)
{
    g_clear_pointer(&simulation->steps, steps_free);
    g_clear_pointer(&simulation->reply, message_free);
}

bool simulation_go(Simulation *simulation, const char *route, gint64 at, gint64 random,
                   GError **error)
{
    g_autoptr(Message) request = message_new("simulate");
    json_set_copy(request->head, "spec", simulation->spec);
    json_set_copy(request->head, "options", simulation->options);
    json_set(request->head, "files", message_add_files(request, simulation->files));
    cJSON *asked = json_set_object(request->head, "simulation");
    json_set_text(asked, "route", route);
    json_set_number(asked, "at", at);
    json_set_number(asked, "steps", random);
    json_set_number(asked, "seed", simulation->seed);
    Message *reply = client_call(simulation->client, request, error);
    if (!reply)
        return false;
    forget_run(simulation);
    simulation->reply = reply;
    simulation->verdict = json_get(reply->head, "verdict");
    simulation->run = json_get(reply->head, "run");
    simulation->steps = steps_read(simulation->run);
    return true;
}

const char *simulation_route(const Simulation *simulation)
{
    return simulation->steps ? json_text(simulation->steps->json, "route") : NULL;
}

const cJSON *simulation_choices(const Simulation *simulation)
{
    return json_get(simulation->reply->head, "choices");
}

int simulation_status(const Simulation *simulation)
{
    return !json_get(simulation->verdict, "actual")   ? EXIT_TROUBLE
           : json_flag(simulation->verdict, "actual") ? EXIT_ALL_PASS
                                                      : EXIT_SOME_FAIL;
}

void simulation_clear(Simulation *simulation)
{
    forget_run(simulation);
    cJSON_Delete(simulation->spec);
    cJSON_Delete(simulation->options);
    g_clear_pointer(&simulation->files, g_tree_unref);
}
