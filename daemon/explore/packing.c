/* Each packer builds its own tables from the dictionary's entries, in their order. So all agree,
 * and packing reads nothing that another thread writes. */
#include "explore/packing.h"

typedef struct {
    uint32_t offset;
    uint8_t value;
} Entry;

static const KeyHead SPECIAL = {0, 0, 0, 1U << KEY_SPECIAL_BIT % KEY_WORD_BITS};

void dictionary_init(Dictionary *dictionary, const Space *space)
{
    *dictionary = (Dictionary){space, .entries = g_array_new(false, false, sizeof(Entry))};
    pthread_mutex_init(&dictionary->lock, NULL);
}

void dictionary_clear(Dictionary *dictionary)
{
    g_array_unref(dictionary->entries);
    pthread_mutex_destroy(&dictionary->lock);
}

static Column *column_new(void)
{
    Column *column = g_new0(Column, 1);
    memset(column->code, 0xff, sizeof column->code);
    for (int value = 0; value < 256; value++)
        column->head[value] = SPECIAL;
    return column;
}

static void cover_columns(Packer *packer, size_t size)
{
    if (size > packer->column_count)
        packer->columns = g_renew(Column *, packer->columns, size);
    while (packer->column_count < size)
        packer->columns[packer->column_count++] = packer->blank;
}

void packer_init(Packer *packer, Dictionary *dictionary)
{
    const Space *space = dictionary->space;
    *packer = (Packer){
        .dictionary = dictionary,
        .blank = column_new(),
        .bits = g_new(KeyBit, KEY_HEAD_WORDS * KEY_WORD_BITS),
        .words = 1,
        .room = KEY_HEAD_WORDS,
        .state = g_malloc0(space->largest_size),
        .size = space->initial_size,
        .key = g_new0(uint32_t, KEY_HEAD_WORDS),
    };
    memcpy(packer->state, space->initial, space->initial_size);
}

void packer_clear(Packer *packer)
{
    for (size_t offset = 0; offset < packer->column_count; offset++)
        if (packer->columns[offset] != packer->blank)
            g_free(packer->columns[offset]);
    g_free(packer->blank);
    g_free(packer->columns);
    g_free(packer->bits);
    g_free(packer->state);
    g_free(packer->key);
}

static Column *column_at(Packer *packer, uint32_t offset)
{
    cover_columns(packer, SPACE_BLOCKS(offset + 1));
    if (packer->columns[offset] != packer->blank)
        return packer->columns[offset];
    Column *column = packer->columns[offset] = column_new();
    column->head[packer->state[offset]] = (KeyHead){0};
    column->value[0] = packer->state[offset];
    column->code[packer->state[offset]] = 0;
    column->count = 1;
    packer->size = MAX(packer->size, SPACE_BLOCKS(offset + 1));
    return column;
}

/* Long keys grow by an eighth at a time, since each new length starts new chunks of states. */
static void lengthen_keys(Packer *packer)
{
    packer->words += 1 + packer->words / 8;
    unsigned room = MAX((packer->words + 1) / 2 * 2, packer->room);
    packer->bits = g_renew(KeyBit, packer->bits, room * KEY_WORD_BITS);
    packer->key = g_renew(uint32_t, packer->key, room);
    memset(packer->key + packer->room, 0, (room - packer->room) * sizeof *packer->key);
    packer->room = room;
}

static void add_value(Packer *packer, Entry entry)
{
    Column *column = column_at(packer, entry.offset);
    unsigned code = column->count++;
    if ((code & (code - 1)) == 0) {
        packer->bit_count += packer->bit_count == KEY_SPECIAL_BIT;
        if (packer->bit_count == packer->words * KEY_WORD_BITS)
            lengthen_keys(packer);
        if (packer->bit_count >= KEY_HEAD_WORDS * KEY_WORD_BITS)
            column->far |= code;
        column->bits[__builtin_ctz(code)] = packer->bit_count;
        packer->bits[packer->bit_count++] = (KeyBit){column, entry.offset, code};
    }
    column->value[code] = entry.value;
    column->code[entry.value] = code;
    column->head[entry.value] = (KeyHead){0};
    for (unsigned near = code & ~column->far; near; near &= near - 1) {
        uint32_t bit = column->bits[__builtin_ctz(near)];
        column->head[entry.value][bit / KEY_WORD_BITS] |= 1U << bit % KEY_WORD_BITS;
    }
}

static void read_entries(Packer *packer)
{
    const GArray *entries = packer->dictionary->entries;
    while (packer->known < entries->len)
        add_value(packer, g_array_index(entries, Entry, packer->known++));
}

void packer_update(Packer *packer)
{
    Dictionary *dictionary = packer->dictionary;
    if (packer->known == dictionary->count)
        return;
    pthread_mutex_lock(&dictionary->lock);
    read_entries(packer);
    pthread_mutex_unlock(&dictionary->lock);
}

void packer_learn(Packer *packer, const Successor *successor)
{
    Dictionary *dictionary = packer->dictionary;
    pthread_mutex_lock(&dictionary->lock);
    read_entries(packer);
    cover_columns(packer, successor->size);
    for (size_t offset = 0; offset < successor->size; offset++) {
        Entry entry = {offset, successor->state[offset]};
        if (entry.value != packer->state[offset] &&
            packer->columns[offset]->code[entry.value] == COLUMN_UNKNOWN)
            g_array_append_val(dictionary->entries, entry);
    }
    read_entries(packer);
    dictionary->count = packer->known;
    pthread_mutex_unlock(&dictionary->lock);
}

bool packer_pack_any(const Packer *packer, const Successor *successor, uint32_t *key)
{
    const uint8_t *from = packer->state, *to = successor->state;
    if (successor->size > packer->column_count)
        return false;
    KeyHead head;
    memcpy(&head, packer->key, sizeof head);
    for (unsigned i = KEY_HEAD_WORDS; i < packer->room; i += 2)
        memcpy(key + i, packer->key + i, 2 * sizeof *key);
    for (size_t start = 0; start < successor->size; start += SPACE_BLOCK)
        for (uint32_t changed = packer_differences(from + start, to + start); changed;
             changed &= changed - 1) {
            size_t offset = start + __builtin_ctz(changed);
            const Column *column = packer->columns[offset];
            unsigned code = column->code[to[offset]];
            if (code == COLUMN_UNKNOWN)
                return false;
            head ^= column->head[from[offset]] ^ column->head[to[offset]];
            for (unsigned far = (column->held ^ code) & column->far; far; far &= far - 1) {
                uint32_t bit = column->bits[__builtin_ctz(far)];
                key[bit / KEY_WORD_BITS] ^= 1U << bit % KEY_WORD_BITS;
            }
        }
    memcpy(key, &head, sizeof head);
    return true;
}

void packer_unpack(Packer *packer, const uint32_t *key, unsigned words)
{
    uint8_t *state = packer->state;
    uint32_t *held = packer->key;
    for (unsigned i = 0, end = packer->words; i < end; i += 2) {
        uint32_t low = i < words ? key[i] : 0, high = i + 1 < words ? key[i + 1] : 0;
        uint64_t changed = (low ^ held[i]) | (uint64_t)(high ^ held[i + 1]) << KEY_WORD_BITS;
        held[i] = low;
        held[i + 1] = high;
        for (const KeyBit *bits = packer->bits + i * KEY_WORD_BITS; changed;
             changed &= changed - 1) {
            KeyBit bit = bits[__builtin_ctzll(changed)];
            state[bit.offset] = bit.column->value[bit.column->held ^= bit.bit];
        }
    }
}
