// How a layer above this one has its state saved and restored with the world: it attaches itself to a ragdoll.
// A tree keeps such state as words, the tag first, wherever it has no attachment: in a snapshot, or in a world where
// the host has yet to make the owner again.
#ifndef SN_DYNAMICS_ATTACHMENT_H
#define SN_DYNAMICS_ATTACHMENT_H

#include "base/codec.h"

#include <sinew/body.h>

/// Codes the owner's state. In SN_CODEC_READ it only checks, and must change nothing; SN_CODEC_RECALL follows.
typedef void sn_attachment_coder(void *owner, sn_codec *codec);

/// Lies in its owner, who sets the first four fields.
typedef struct sn_attachment {
    uint32_t tag; ///< Names the layer and its layout.
    sn_attachment_coder *code;
    void *owner;
    sn_ragdoll_id *ragdoll; ///< The owner's. A restore makes it null while the ragdoll is not in the world.

    sn_ragdoll_id home;
    uint64_t birth;                     ///< Its tree's: an id alone may be another ragdoll's after a restore.
    struct sn_attachment *next, **link; ///< In the world's list. `link` is what points to this one, or NULL.
} sn_attachment;

/// Attaches to a ragdoll that was just made.
void sn_world_attach(sn_world *world, sn_attachment *attachment);

/// Attaches to a ragdoll that has kept an owner's state, and hands that over.
sn_result sn_world_reattach(sn_world *world, sn_attachment *attachment, sn_error *error);

/// Ignores one that is not attached.
void sn_world_detach(sn_world *world, sn_attachment *attachment);

#endif
