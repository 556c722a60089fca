#include "checkers/spin/parallel/ownership.h"

static void contest(Ownership *ownership, ChannelEnd *end)
{
    end->contested = true;
    if (end->places)
        ownership->stale = true;
}

bool ownership_note_use(Ownership *ownership, int channel, int role, int slot)
{
    ChannelEnd *ends = ownership->ends[channel];
    pthread_mutex_lock(&ownership->lock);
    if (role == BOUND_LOOKS) {
        contest(ownership, &ends[BOUND_SENDS]);
        contest(ownership, &ends[BOUND_RECEIVES]);
    } else if (ends[role].owner && ends[role].owner != slot + 1) {
        contest(ownership, &ends[role]);
    }
    ends[role].owner = slot + 1;
    bool settled = role == BOUND_LOOKS || ends[role].contested;
    pthread_mutex_unlock(&ownership->lock);
    return settled;
}

void ownership_rely(Ownership *ownership, int channel, int role, Place *place)
{
    ChannelEnd *end = &ownership->ends[channel][role];
    pthread_mutex_lock(&ownership->lock);
    if (!end->places)
        end->places = g_ptr_array_new();
    if (!g_ptr_array_find(end->places, place, NULL))
        g_ptr_array_add(end->places, place);
    if (end->contested)
        ownership->stale = true;
    pthread_mutex_unlock(&ownership->lock);
}

void ownership_start_again(Ownership *ownership)
{
    for (int channel = 0; channel < OWNERSHIP_CHANNELS; channel++)
        for (int role = 0; role < BOUND_ROLES; role++) {
            ChannelEnd *end = &ownership->ends[channel][role];
            end->banned = end->contested |= channel == 0;
            for (guint i = 0; end->banned && end->places && i < end->places->len; i++)
                ((Place *)end->places->pdata[i])->traits &= ~(PLACE_EAGER | PLACE_TRANSFERS);
            if (end->banned)
                g_clear_pointer(&end->places, g_ptr_array_unref);
        }
    ownership->stale = false;
}
