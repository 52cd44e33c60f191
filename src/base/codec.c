#include "base/codec.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Words are copied as they lie in memory, so the target must be little-endian."
#endif

enum { WORD = sizeof(uint32_t) };

bool sn_codec_require(sn_codec *codec, bool holds, const char *what)
{
    if (!holds && sn_codec_checks(codec))
        codec->result = SN_FAIL(codec->error, SN_ERROR_FORMAT, "%s is not valid, before byte %zu", what, codec->at);
    return sn_codec_ok(codec);
}

bool sn_codec_require_memory(sn_codec *codec, bool allocated)
{
    if (!allocated && sn_codec_ok(codec))
        codec->result = SN_FAIL_MEMORY(codec->error);
    return sn_codec_ok(codec);
}

bool sn_codec_require_ok(sn_codec *codec, sn_result checked)
{
    if (checked != SN_OK && sn_codec_ok(codec)) {
        codec->result = SN_ERROR_FORMAT;
        if (codec->error)
            codec->error->code = SN_ERROR_FORMAT;
    }
    return sn_codec_ok(codec);
}

// One to one in each argument, so a change to a single word always shows.
static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = ((hash ^ value) + 1) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

// Words go to four lanes in turn, so that their multiplications overlap.
static void hash_words(sn_codec *codec, const unsigned char *words, size_t count)
{
    uint64_t a = codec->lanes[0], b = codec->lanes[1], c = codec->lanes[2], d = codec->lanes[3];
    for (size_t k = 0; k < count; k++) {
        uint32_t word;
        memcpy(&word, words + k * WORD, WORD);
        uint64_t mixed = mix(a, word);
        a = b;
        b = c;
        c = d;
        d = mixed;
    }
    codec->lanes[0] = a;
    codec->lanes[1] = b;
    codec->lanes[2] = c;
    codec->lanes[3] = d;
}

uint64_t sn_codec_hash(const sn_codec *codec)
{
    uint64_t hash = 0;
    for (int k = 0; k < 4; k++)
        hash = mix(hash, codec->lanes[k]);
    return hash;
}

static size_t words_left(const sn_codec *codec)
{
    return (codec->end - codec->at) / WORD;
}

void sn_code_words(sn_codec *codec, void *words, size_t count)
{
    if (count == 0)
        return;
    if (codec->mode == SN_CODEC_HASH) {
        hash_words(codec, words, count);
    } else if (codec->mode == SN_CODEC_WRITE) {
        memcpy(codec->out + codec->at, words, count * WORD);
    } else if (sn_codec_reads(codec)) {
        bool present = sn_codec_require(codec, count <= words_left(codec), "a length");
        if (words && present)
            memcpy(words, codec->in + codec->at, count * WORD);
        else if (words)
            memset(words, 0, count * WORD);
        count = present ? count : 0;
    }
    codec->at += count * WORD;
}

void sn_code_bytes(sn_codec *codec, void *bytes, size_t count)
{
    size_t rest = count % WORD;
    sn_code_words(codec, bytes, count / WORD);
    if (rest == 0)
        return;
    unsigned char last[WORD] = {0}, *tail = (unsigned char *)bytes + count - rest;
    memcpy(last, tail, rest);
    sn_code_words(codec, last, 1);
    if (sn_codec_reads(codec))
        memcpy(tail, last, rest);
}

void sn_code_floats(sn_codec *codec, void *floats, size_t count, float limit, const char *what)
{
    size_t start = codec->at;
    sn_code_words(codec, floats, count);
    for (size_t k = 0; sn_codec_checks(codec) && k < count; k++) {
        float value;
        memcpy(&value, codec->in + start + k * sizeof value, sizeof value);
        sn_codec_require(codec, fabsf(value) <= limit, what);
    }
}

void sn_code_doubles(sn_codec *codec, void *doubles, size_t count, double limit, const char *what)
{
    size_t start = codec->at;
    sn_code_words(codec, doubles, 2 * count);
    for (size_t k = 0; sn_codec_checks(codec) && k < count; k++) {
        double value;
        memcpy(&value, codec->in + start + k * sizeof value, sizeof value);
        sn_codec_require(codec, fabs(value) <= limit, what);
    }
}

uint32_t sn_code_u32(sn_codec *codec, uint32_t value, uint32_t most, const char *what)
{
    sn_code_words(codec, &value, 1);
    return sn_codec_require(codec, value <= most, what) ? value : 0;
}

uint64_t sn_code_u64(sn_codec *codec, uint64_t value, uint64_t most, const char *what)
{
    sn_code_words(codec, &value, 2);
    return sn_codec_require(codec, value <= most, what) ? value : 0;
}

bool sn_code_bool(sn_codec *codec, bool value, const char *what)
{
    return sn_code_u32(codec, value, 1, what);
}

uint32_t sn_code_count(sn_codec *codec, uint32_t count, size_t least_words, const char *what)
{
    sn_code_words(codec, &count, 1);
    bool fits = !sn_codec_reads(codec) || count <= words_left(codec) / least_words;
    return sn_codec_require(codec, fits, what) ? count : 0;
}

const char *sn_code_text(sn_codec *codec, const char *text, const sn_allocator *allocator)
{
    if (codec->mode == SN_CODEC_HASH)
        return text;
    if (!sn_codec_reads(codec)) {
        sn_code_bytes(codec, (char *)text, sn_code_u32(codec, (uint32_t)strlen(text), UINT32_MAX, ""));
        return text;
    }
    uint32_t length = sn_code_u32(codec, 0, UINT32_MAX, "");
    if (!sn_codec_require(codec, length <= codec->end - codec->at, "the length of a name"))
        return NULL;
    char *read = sn_allocate(allocator, (size_t)length + 1, 1);
    if (!sn_codec_require_memory(codec, read != NULL) || read == NULL)
        return NULL;
    sn_code_bytes(codec, read, length);
    if (sn_codec_require(codec, strlen(read) == length, "a name"))
        return read;
    sn_release(allocator, read);
    return NULL;
}

size_t sn_codec_begin_block(sn_codec *codec)
{
    codec->at += WORD;
    return codec->at;
}

void sn_codec_end_block(sn_codec *codec, size_t begun)
{
    uint32_t count = (uint32_t)((codec->at - begun) / WORD);
    if (codec->mode == SN_CODEC_WRITE)
        memcpy(codec->out + begun - WORD, &count, WORD);
}

sn_codec sn_codec_take_block(sn_codec *codec, const char *what)
{
    size_t count = sn_code_count(codec, 0, 1, what);
    sn_codec block = *codec;
    block.end = codec->at += count * WORD;
    return block;
}
