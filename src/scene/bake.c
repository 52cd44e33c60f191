// The timeline of a bake: the clip as it is up to the release, and the simulation from there on.
#include "scene/bake.h"

#include "anim/keys.h"
#include "anim/matrix.h"
#include "base/float_mode.h"

#include <sinew/property.h>

#include <string.h>

#define REPORT_FIRST_SIZE SN_SIZE_THROUGH(sn_bake_report, fitted)

// Limbs' velocities are measured over this time, s: short against any motion, and long against rounding.
static const double LEAD_IN = 1.0 / 240;

static const sn_bake_desc defaults = {.seconds = 5, .name = "sinew"};

void sn_bake_defaults(sn_bake_desc *desc, size_t size)
{
    sn_struct_defaults(desc, size, &defaults, sizeof defaults);
}

void *sn_bake_allocate(sn_baker *baker, size_t count, size_t item_size)
{
    const sn_allocator *allocator = &baker->world_desc.allocator;
    void *block = sn_allocate(allocator, count, item_size);
    if (block == NULL || SN_PUSH(allocator, baker->blocks, block))
        return block;
    sn_release(allocator, block);
    return NULL;
}

static sn_result check_sources(const sn_bake_desc *desc, sn_error *error)
{
    SN_REQUIRE(desc->skeleton, error);
    SN_TRY(sn_check_clip_fits(desc->clip, desc->skeleton, error));
    if (desc->mesh_count > 0)
        SN_REQUIRE(desc->meshes, error);
    if (desc->setting_count > 0)
        SN_REQUIRE(desc->settings, error);
    for (uint32_t i = 0; i < desc->example_count; i++) {
        SN_REQUIRE(desc->examples, error);
        SN_REQUIRE(desc->examples[i], error);
        SN_TRY(sn_check_clip_fits(desc->examples[i], desc->skeleton, error));
    }
    return SN_OK;
}

static sn_result check_numbers(const sn_bake_desc *desc, sn_error *error)
{
    SN_TRY(sn_check_number("ragdoll_at", desc->ragdoll_at, 0, SN_MAX_KEY_TIME, " s", error));
    SN_TRY(sn_check_number("seconds", desc->seconds, 0.001, 3600, " s", error));
    if (desc->fps != 0)
        SN_TRY(sn_check_number("fps", desc->fps, 1, 1000, "", error));
    if (desc->height != 0)
        SN_TRY(sn_check_number("height", desc->height, 0.001, 1000, " m", error));
    SN_TRY(sn_check_vec3("push", desc->push, 1000, " m/s", error));
    return sn_check_vec3("travel", desc->travel, 1000, " m/s", error);
}

static sn_result plan_frames(sn_baker *baker, sn_error *error)
{
    const sn_bake_desc *desc = &baker->desc;
    double fps = desc->fps;
    if (fps == 0 && desc->clip != NULL)
        fps = sn_clip_frame_rate(desc->clip);
    for (uint32_t i = 0; fps == 0 && i < desc->example_count; i++)
        fps = sn_clip_frame_rate(desc->examples[i]);
    baker->report.fps = fps != 0 ? fps : 60;
    uint32_t intervals = (uint32_t)(desc->seconds * baker->report.fps + 0.5);
    uint32_t frames = baker->report.frame_count = 1 + (intervals > 0 ? intervals : 1);
    uint32_t bones = baker->bone_count = desc->skeleton->bone_count;
    if ((uint64_t)frames * bones > SN_MAX_BAKE_KEYS)
        return SN_FAIL(error, SN_ERROR_ARGUMENT,
                       "%lu frames of %lu bones are over the limit of %d keys; bake fewer seconds or frames a second",
                       (unsigned long)frames, (unsigned long)bones, SN_MAX_BAKE_KEYS);
    SN_BAKE_NEW(baker, baker->local, bones, error);
    SN_BAKE_NEW(baker, baker->moved, bones, error);
    SN_BAKE_NEW(baker, baker->model, bones, error);
    SN_BAKE_NEW(baker, baker->keys, (size_t)frames * bones * (sizeof(sn_trs) / sizeof(float)), error);
    return SN_OK;
}

static sn_result apply_settings(sn_baker *baker, sn_error *error)
{
    sn_scope scope = {sizeof scope, 1, baker->world, &baker->character, baker->world_desc.allocator};
    for (uint32_t i = 0; i < baker->desc.setting_count; i++) {
        const sn_setting *setting = &baker->desc.settings[i];
        SN_REQUIRE(setting->path, error);
        sn_result result = sn_property_set_text(&scope, setting->path, setting->text, error);
        if (result != SN_OK) {
            sn_error_prefix(error, "%.80s", setting->path);
            return result;
        }
    }
    sn_character_info info = {.size = sizeof info};
    SN_TRY(sn_character_get_info(baker->character, &info, error));
    baker->scale = info.scale;
    return SN_OK;
}

// The ground depends on the scale that the settings give, yet a setting of the ground must win. So the ground starts
// at a height that stands for "not set".
static sn_result set_up_world(sn_baker *baker, sn_error *error)
{
    const double unset = -SN_MAX_COORDINATE;
    sn_character_desc desc;
    sn_character_defaults(&desc, sizeof desc);
    desc.rig = baker->rig;
    desc.name = "character";
    sn_world_settings settings = {.size = sizeof settings};
    SN_TRY(sn_world_create(&baker->world_desc, &baker->world, error));
    SN_TRY(sn_character_create(baker->world, &desc, &baker->character, error));
    SN_TRY(sn_world_get_settings(baker->world, &settings, error));
    settings.ground_height = unset;
    SN_TRY(sn_world_set_settings(baker->world, &settings, error));
    SN_TRY(apply_settings(baker, error));
    SN_TRY(sn_world_get_settings(baker->world, &settings, error));
    if (settings.ground_height == unset)
        settings.ground_height = baker->report.ground_height * baker->scale;
    baker->report.ground_height = settings.ground_height;
    return sn_world_set_settings(baker->world, &settings, error);
}

// Takes `pose`, the clip's at `time`, back by LEAD_IN at the clip's velocity. That is measured within one pass of the
// clip, as a loop may jump at its seam, and as if stepped keys were linear, as a step is no speed.
static void step_back(const sn_clip *clip, double time, const sn_trs *pose, sn_trs *earlier)
{
    double end = time > clip->start + LEAD_IN ? time : clip->start + LEAD_IN;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const sn_channel *channel = &clip->channels[i];
        sn_keys keys = sn_channel_keys(channel);
        if (keys.interpolation == SN_INTERPOLATION_STEP)
            keys.interpolation = SN_INTERPOLATION_LINEAR;
        sn_trs from = sn_trs_identity(), to = from;
        sn_keys_sample(&keys, end - LEAD_IN, sn_trs_part(&from, channel->target));
        sn_keys_sample(&keys, end, sn_trs_part(&to, channel->target));
        const sn_trs *now = &pose[channel->bone];
        if (channel->target == SN_CHANNEL_TRANSLATION)
            earlier[channel->bone].translation = sn_add(now->translation, sn_sub(from.translation, to.translation));
        else if (channel->target == SN_CHANNEL_ROTATION)
            earlier[channel->bone].rotation =
                sn_quat_mul(now->rotation, sn_quat_mul(sn_quat_conjugate(to.rotation), from.rotation));
    }
}

// Nothing before the release affects the fall, so the world sees only its last moment. The way travelled until then
// is left out of the simulation, and added to the keys.
static sn_result release(sn_baker *baker, sn_error *error)
{
    const sn_bake_desc *desc = &baker->desc;
    const sn_transform root = {.rotation = sn_quat_identity()};
    double time = desc->clip != NULL ? sn_stop_time(desc->ragdoll_at, desc->clip->duration) : 0;
    sn_clip_pose(desc->clip, desc->skeleton, time, baker->local);
    memcpy(baker->moved, baker->local, baker->bone_count * sizeof *baker->moved);
    if (desc->clip != NULL)
        step_back(desc->clip, time, baker->local, baker->moved);
    sn_bake_to_metres(baker, baker->moved, baker->model);
    SN_TRY(sn_character_teleport(baker->character, &root, baker->model, baker->bone_count, 0, error));
    sn_bake_to_metres(baker, baker->local, baker->model);
    SN_TRY(sn_character_set_pose(baker->character, &root, baker->model, baker->bone_count, 0, LEAD_IN, error));
    SN_TRY(sn_world_step(baker->world, LEAD_IN, error));
    SN_TRY(sn_character_set_mode(baker->character, SN_MODE_RAGDOLL, 0, error));
    sn_character_info info = {.size = sizeof info};
    SN_TRY(sn_character_get_info(baker->character, &info, error));
    return sn_ragdoll_add_velocity(baker->world, info.ragdoll, sn_add(desc->push, desc->travel), error);
}

// In pieces, since the world drops what one frame has beyond its limit.
static sn_result advance(sn_world *world, double seconds, sn_error *error)
{
    sn_world_settings settings = {.size = sizeof settings};
    SN_TRY(sn_world_get_settings(world, &settings, error));
    while (seconds > 0) {
        double piece = seconds < settings.max_frame_time ? seconds : settings.max_frame_time;
        SN_TRY(sn_world_advance(world, piece, NULL, error));
        seconds -= piece;
    }
    return SN_OK;
}

static void play_frame(sn_baker *baker, uint32_t frame, double time)
{
    const sn_bake_desc *desc = &baker->desc;
    sn_clip_pose(desc->clip, desc->skeleton, desc->clip != NULL ? sn_loop_time(time, desc->clip->duration) : 0,
                 baker->local);
    if (sn_length(desc->travel) == 0) {
        sn_bake_key_clip(baker, frame);
        return;
    }
    sn_bake_to_metres(baker, baker->local, baker->model);
    sn_bake_key_model(baker, frame, sn_scale(desc->travel, (float)time));
}

static sn_result report_progress(const sn_baker *baker, uint32_t frame, sn_error *error)
{
    const sn_bake_desc *desc = &baker->desc;
    if (desc->progress == NULL || desc->progress(desc->progress_context, (frame + 1.0) / baker->report.frame_count))
        return SN_OK;
    return SN_FAIL(error, SN_ERROR_CANCELLED, "the bake was cancelled");
}

static sn_result run_frames(sn_baker *baker, sn_error *error)
{
    const sn_bake_report *report = &baker->report;
    double reached = baker->desc.ragdoll_at;
    sn_vec3 travelled = sn_scale(baker->desc.travel, (float)reached);
    uint32_t frame = 0;
    for (; frame < report->frame_count && frame / report->fps < reached; frame++) {
        play_frame(baker, frame, frame / report->fps);
        SN_TRY(report_progress(baker, frame, error));
    }
    SN_TRY(release(baker, error));
    for (; frame < report->frame_count; frame++) {
        SN_TRY(advance(baker->world, frame / report->fps - reached, error));
        reached = frame / report->fps;
        SN_TRY(sn_character_get_pose(baker->character, NULL, baker->model, baker->bone_count, 0, error));
        sn_bake_key_model(baker, frame, travelled);
        SN_TRY(report_progress(baker, frame, error));
    }
    return SN_OK;
}

static sn_result run(sn_baker *baker, sn_clip **clip, sn_error *error)
{
    SN_TRY(plan_frames(baker, error));
    SN_TRY(sn_bake_make_rig(baker, error));
    SN_TRY(set_up_world(baker, error));
    SN_TRY(run_frames(baker, error));
    return sn_bake_make_clip(baker, clip, error);
}

static sn_result read_arguments(sn_baker *baker, const sn_bake_desc *desc, const sn_bake_report *report,
                                sn_error *error)
{
    SN_TRY(sn_struct_read("desc", desc, &baker->desc, sizeof baker->desc,
                          SN_SIZE_THROUGH(sn_bake_desc, progress_context), error));
    SN_TRY(check_sources(&baker->desc, error));
    SN_TRY(check_numbers(&baker->desc, error));
    if (report != NULL)
        SN_TRY(sn_struct_read("report", report, &(sn_bake_report){0}, sizeof *report, REPORT_FIRST_SIZE, error));
    sn_world_defaults(&baker->world_desc, sizeof baker->world_desc);
    if (baker->desc.world != NULL)
        SN_TRY(sn_struct_read("desc.world", baker->desc.world, &baker->world_desc, sizeof baker->world_desc,
                              SN_SIZE_THROUGH(sn_world_desc, user_data), error));
    return sn_check_allocator(&baker->world_desc.allocator, error);
}

static sn_result bake(const sn_bake_desc *desc, sn_clip **clip, sn_bake_report *report, sn_error *error)
{
    SN_REQUIRE(clip, error);
    *clip = NULL;
    sn_baker baker = {.desc = defaults};
    SN_TRY(read_arguments(&baker, desc, report, error));
    sn_result result = run(&baker, clip, error);
    sn_character_destroy(baker.character);
    sn_world_destroy(baker.world);
    sn_rig_destroy(baker.rig);
    for (uint32_t i = 0; i < baker.blocks.count; i++)
        sn_release(&baker.world_desc.allocator, baker.blocks.items[i]);
    sn_release(&baker.world_desc.allocator, (void *)baker.blocks.items);
    if (result != SN_OK || report == NULL)
        return result;
    return sn_struct_write("report", report, &baker.report, sizeof baker.report, REPORT_FIRST_SIZE, error);
}

sn_result sn_bake(const sn_bake_desc *desc, sn_clip **clip, sn_bake_report *report, sn_error *error)
{
    SN_RETURN_IN_FLOAT_MODE(bake(desc, clip, report, error));
}
