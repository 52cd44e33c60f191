// Stored data as little-endian 32-bit words. One function describes a layout, and serves to measure, write, hash and
// read it: each call below takes a field, which reading replaces and the other modes leave as it is.
// The first fault in reading sticks, and every field after it reads as zero.
#ifndef SN_BASE_CODEC_H
#define SN_BASE_CODEC_H

#include "base/check.h"

/// Four letters, in the order that they are stored in.
#define SN_TAG(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

/// The limit of a number that need only be finite.
#define SN_ANY_FLOAT 3e38f

typedef enum sn_codec_mode {
    SN_CODEC_MEASURE = 0,
    SN_CODEC_WRITE, ///< Into room that was measured.
    SN_CODEC_HASH,
    SN_CODEC_READ,
    SN_CODEC_RECALL ///< Reads what this process wrote, and so checks nothing.
} sn_codec_mode;

typedef struct sn_codec {
    sn_codec_mode mode;
    sn_result result;
    unsigned char *out;
    const unsigned char *in;
    size_t at, end; ///< Bytes. Only reading has an end.
    uint64_t lanes[4];
    sn_error *error; ///< May be NULL.
} sn_codec;

static inline bool sn_codec_reads(const sn_codec *codec)
{
    return codec->mode >= SN_CODEC_READ;
}

static inline bool sn_codec_ok(const sn_codec *codec)
{
    return codec->result == SN_OK;
}

/// Whether what was read is yet to be checked.
static inline bool sn_codec_checks(const sn_codec *codec)
{
    return codec->mode == SN_CODEC_READ && sn_codec_ok(codec);
}

/// In reading, it is a fault of `what` unless this holds. Returns whether there has been no fault.
bool sn_codec_require(sn_codec *codec, bool holds, const char *what);

/// The same for an allocation, and for a check that was given the codec's `error`.
bool sn_codec_require_memory(sn_codec *codec, bool allocated);
bool sn_codec_require_ok(sn_codec *codec, sn_result checked);

/// Of the words so far, however they were divided among calls. It finds accidents, and is no defence against forgery.
uint64_t sn_codec_hash(const sn_codec *codec);

/// Unchecked: for flags, and for numbers that the caller checks.
void sn_code_words(sn_codec *codec, void *words, size_t count);

/// Padded with zeros to whole words.
void sn_code_bytes(sn_codec *codec, void *bytes, size_t count);

/// Each must be within +-limit. With `floats` NULL, reading checks them and passes on.
void sn_code_floats(sn_codec *codec, void *floats, size_t count, float limit, const char *what);
void sn_code_doubles(sn_codec *codec, void *doubles, size_t count, double limit, const char *what);

// These return the field.

uint32_t sn_code_u32(sn_codec *codec, uint32_t value, uint32_t most, const char *what);
uint64_t sn_code_u64(sn_codec *codec, uint64_t value, uint64_t most, const char *what);
bool sn_code_bool(sn_codec *codec, bool value, const char *what);

/// The number of items to come, each of `least_words` or more. So memory for them is in proportion to the input.
uint32_t sn_code_count(sn_codec *codec, uint32_t count, size_t least_words, const char *what);

/// Reading gives a new block, or NULL after a fault. Text is left out of a hash.
const char *sn_code_text(sn_codec *codec, const char *text, const sn_allocator *allocator);

/// For all modes but reading: puts the number of words that are coded between the two calls before them.
size_t sn_codec_begin_block(sn_codec *codec);
void sn_codec_end_block(sn_codec *codec, size_t begun);

/// Reading only: passes over such a block, and returns a codec for its words.
sn_codec sn_codec_take_block(sn_codec *codec, const char *what);

#endif
