/* Packs states into short keys, without loss and without knowing what their bytes mean.
 *
 * Each byte of the state is a column. The values that a column takes are numbered as they turn up,
 * from 0 for that of the initial state, and each bit that those numbers need gets the next free
 * bit of the key. So a constant costs nothing, and a key stays valid as keys grow: like a state,
 * it goes on with zeros. Packing and unpacking touch only what differs from the state in hand. */
#pragma once

#include "explore/space.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The first words of a key are handled as one value. Every buffer for a key has at least these. */
#define KEY_HEAD_WORDS 4
#define KEY_WORD_BITS 32
typedef uint32_t KeyHead __attribute__((vector_size(4 * KEY_HEAD_WORDS)));

/* The values in the order of their discovery, which all threads share. */
typedef struct {
    const Space *space;
    pthread_mutex_t lock;
    GArray *entries;
    atomic_uint count;
} Dictionary;

#define COLUMN_UNKNOWN UINT16_MAX
/* No key has the head's last bit. In a column it marks a value that is unknown. */
#define KEY_SPECIAL_BIT (KEY_HEAD_WORDS * KEY_WORD_BITS - 1)

typedef struct {
    KeyHead head[256];  /* by value: its bits in the head */
    uint32_t bits[8];   /* where each bit of a code lies in the key */
    uint16_t count;     /* of values */
    uint8_t far;        /* the bits of a code that lie beyond the head */
    uint8_t held;       /* the code in the state in hand */
    uint8_t value[256]; /* by code */
    uint16_t code[256]; /* by value */
} Column;

typedef struct {
    Column *column;
    uint32_t offset;
    uint8_t bit; /* of the code */
} KeyBit;

/* One thread's tables, and its state in hand. */
typedef struct {
    Dictionary *dictionary;
    unsigned known;   /* entries of the dictionary */
    Column **columns; /* by offset */
    Column *blank;    /* for those that are constant so far: no value is known */
    size_t column_count;
    KeyBit *bits;
    unsigned bit_count;
    unsigned words; /* in the longest key so far */
    unsigned room;  /* in a buffer for a key: an even number of words, the head's at least */

    uint8_t *state;
    size_t size;
    uint32_t *key;
} Packer;

void dictionary_init(Dictionary *dictionary, const Space *space);
void dictionary_clear(Dictionary *dictionary);

/* The state in hand is the initial one, whose key is 0. */
void packer_init(Packer *packer, Dictionary *dictionary);
void packer_clear(Packer *packer);
/* Catches up with the other threads, which may change `words` and `room`. */
void packer_update(Packer *packer);
/* After packer_pack_any has failed. Includes packer_update. */
void packer_learn(Packer *packer, const Successor *successor);
/* Fills `room` words of `key`. False if the successor has a value that is new to this packer. */
bool packer_pack_any(const Packer *packer, const Successor *successor, uint32_t *key);
/* Takes a state in hand. Its key must be no newer than the last update. */
void packer_unpack(Packer *packer, const uint32_t *key, unsigned words);

/* A bit for each byte that differs in one block. */
static inline uint32_t packer_differences(const uint8_t *a, const uint8_t *b)
{
#ifdef __SSE2__
    const __m128i *x = (const void *)a, *y = (const void *)b;
    uint32_t low = _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(x), _mm_loadu_si128(y)));
    uint32_t high =
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(x + 1), _mm_loadu_si128(y + 1)));
    return ~(low | high << 16);
#else
    uint32_t mask = 0;
    if (memcmp(a, b, SPACE_BLOCK) != 0)
        for (int i = 0; i < SPACE_BLOCK; i++)
            mask |= (uint32_t)(a[i] != b[i]) << i;
    return mask;
#endif
}

/* The same, faster, while a key is no more than its head. */
static inline bool packer_pack_head(const Packer *packer, const Successor *successor, uint32_t *key)
{
    const uint8_t *from = packer->state, *to = successor->state, *end = to + successor->size;
    Column *const *columns = packer->columns;
    KeyHead head, seen = {0};
    if (G_UNLIKELY(successor->size > packer->column_count))
        return false;
    memcpy(&head, packer->key, sizeof head);
    do {
        uint64_t changed = packer_differences(from, to);
        if (to + SPACE_BLOCK < end)
            changed |= (uint64_t)packer_differences(from + SPACE_BLOCK, to + SPACE_BLOCK) << 32;
        for (; changed; changed &= changed - 1) {
            size_t offset = (unsigned)__builtin_ctzll(changed);
            KeyHead taken = columns[offset]->head[to[offset]];
            head ^= taken ^ columns[offset]->head[from[offset]];
            seen |= taken;
        }
        from += 2 * SPACE_BLOCK;
        to += 2 * SPACE_BLOCK;
        columns += 2 * SPACE_BLOCK;
    } while (to < end);
    memcpy(key, &head, sizeof head);
    return (int32_t)seen[KEY_HEAD_WORDS - 1] >= 0;
}

static inline uint64_t key_fold(uint64_t a, uint64_t b)
{
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* `room` is as in a Packer. Zeros at the end change nothing. */
static inline uint64_t key_hash(const uint32_t *key, unsigned room)
{
    uint64_t low, high;
    memcpy(&low, key, sizeof low);
    memcpy(&high, key + 2, sizeof high);
    uint64_t sum = key_fold(low, 0x9e3779b97f4a7c15) + key_fold(high, 0xc2b2ae3d27d4eb4f);
    for (unsigned i = KEY_HEAD_WORDS; i < room; i += 2) {
        memcpy(&low, key + i, sizeof low);
        sum += key_fold(low, 0xd6e8feb86659fd93 + i * UINT64_C(0x2545f4914f6cdd1d));
    }
    return key_fold(sum ^ 0x8ebc6af09c88c6e3, 0xa0761d6478bd642f);
}

static inline bool keys_equal(const uint32_t *a, unsigned a_words, const uint32_t *b,
                              unsigned b_words)
{
    uint32_t difference = 0;
    unsigned i = 0;
    for (; i < MIN(a_words, b_words); i++)
        difference |= a[i] ^ b[i];
    if (G_UNLIKELY(a_words != b_words))
        for (; i < MAX(a_words, b_words); i++)
            difference |= i < a_words ? a[i] : b[i];
    return !difference;
}
