// sinew bake: a character's file in, and the same file with a fall out.
#include "cli/cli.h"

#include "cli/pool.h"
#include "io/file.h"
#include "io/gltf.h"

#include <stdio.h>
#include <string.h>

typedef struct bake_job {
    const char *input, *output, *clip;
    GPtrArray *assignments; ///< Each --set, as it was typed.
    double height;
    uint32_t threads;
    sn_bake_desc desc;
    sn_gltf_output file;
} bake_job;

static const char summary[] =
    "Bakes a ragdoll fall. INPUT is a skinned character in a .glb or .gltf file. It loops its\n"
    "clip, goes limp and falls. OUT is the whole of INPUT plus that one animation, in INPUT's\n"
    "units. Options are in metres and seconds, with +Y up.";

static const char footer[] =
    "The ground is at y = 0, or under the character's lowest point where that is lower.\n\n"
    "Examples:\n"
    "  sinew bake hero.glb -o fall.glb --clip Walk --ragdoll-at 1 --push 0,1,-3\n"
    "  sinew bake hero.glb -o moon.glb --set world.gravity=0,-1.62,0 --set character.friction=0.9";

static bool parse(bake_job *job, int argc, char **argv, cli_status *status)
{
    sn_bake_desc *desc = &job->desc;
    const cli_option options[] = {
        {"output", "OUT", "The .glb or .gltf file to write. Required.", CLI_TEXT, &job->output, 0, 0, "o"},
        {"clip", "NAME", "The clip to play, by name or index. Default: the rest pose.", CLI_TEXT, &job->clip, 0, 0, 0},
        {"ragdoll-at", "S", "When the character goes limp. Default: 0.", CLI_NUMBER, &desc->ragdoll_at, 0, 1e6, 0},
        {"push", "X,Y,Z", "A velocity that it gains at that moment.", CLI_VECTOR, &desc->push, -1000, 1000, 0},
        {"travel", "X,Y,Z", "The velocity of a clip that runs in place.", CLI_VECTOR, &desc->travel, -1000, 1000, 0},
        {"height", "M",
         "Its real height. Default: the file's, unless that is under\n0.1 m or over 10 m, when a scale is fitted.",
         CLI_NUMBER, &job->height, 0.001, 1000, 0},
        {"seconds", "S", "The animation's length. Default: 5.", CLI_NUMBER, &desc->seconds, 0.001, 3600, 0},
        {"fps", "N", "Its frame rate, which does not change the fall.\nDefault: the source's, or 60 if it has none.",
         CLI_NUMBER, &desc->fps, 1, 1000, 0},
        {"name", "NAME", "Its name. It replaces any of that name. Default: sinew.", CLI_TEXT, (void *)&desc->name, 0, 0,
         0},
        {"set", "PATH=VALUE",
         "Set a property of world, character or character/BONE.\nRepeat it as needed; sinew properties lists them.",
         CLI_TEXTS, job->assignments, 0, 0, 0},
        {"threads", "N", "Threads to use; the result is the same. Default: 1.", CLI_INTEGER, &job->threads, 1,
         CLI_MAX_THREADS, 0},
        {.name = "motion", .kind = CLI_PLANNED},
        {.name = "muscle", .kind = CLI_PLANNED},
        {.name = "get-up-at", .kind = CLI_PLANNED},
    };
    const cli_syntax syntax = {.usage = "bake INPUT -o OUT [OPTION]...",
                               .summary = summary,
                               .footer = footer,
                               .options = options,
                               .option_count = G_N_ELEMENTS(options),
                               .operand_name = "INPUT",
                               .operand = &job->input};
    return cli_parse(&syntax, argc, argv, status);
}

static cli_status check_output(bake_job *job)
{
    if (job->output == NULL)
        return CLI_FAIL(CLI_BAD_INPUT, "-o OUT is missing: name the .glb or .gltf file to write");
    g_autofree char *lower = g_ascii_strdown(job->output, -1);
    job->file.binary = g_str_has_suffix(lower, ".glb");
    if (!job->file.binary && !g_str_has_suffix(lower, ".gltf"))
        return CLI_FAIL(CLI_BAD_INPUT, "%s: the output's name must end in .glb or .gltf", job->output);
    if (job->desc.name[0] == '\0' || !g_utf8_validate(job->desc.name, -1, NULL))
        return CLI_FAIL(CLI_BAD_INPUT, "--name must be UTF-8 text, and not empty");
    sn_error error;
    return sn_file_check_writable(job->output, &error) == SN_OK ? CLI_OK : cli_report(job->output, &error);
}

// A bone's name may hold an equals sign, and no value does.
static cli_status split_assignments(const GPtrArray *assignments, GArray *settings)
{
    for (guint i = 0; i < assignments->len; i++) {
        char *text = assignments->pdata[i], *equals = strrchr(text, '=');
        if (equals == NULL)
            return CLI_FAIL(CLI_BAD_INPUT, "--set is \"%s\"; it must be PATH=VALUE, such as character.friction=0.9",
                            text);
        *equals = '\0';
        sn_setting setting = {g_strstrip(text), equals + 1};
        g_array_append_val(settings, setting);
    }
    return CLI_OK;
}

static cli_status choose_clip(bake_job *job, const sn_model *model)
{
    uint32_t index = 0;
    if (job->clip == NULL)
        return CLI_OK;
    if (sn_model_find_clip(model, job->clip, &index)) {
        job->desc.clip = model->clips[index];
        job->file.played = (int32_t)index;
        return CLI_OK;
    }
    g_autoptr(GString) list = g_string_new(model->clip_count > 0 ? "it has these:" : "it has none");
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const char *name = sn_model_clip_name(model, i);
        g_string_append_printf(list, "\n%5u  %s", i, name[0] != '\0' ? name : "(no name)");
    }
    return CLI_FAIL(CLI_BAD_INPUT, "%s has no clip \"%s\"; %s", job->input, job->clip, list->str);
}

static sn_rig_mesh *describe_skin(const sn_model *model)
{
    sn_rig_mesh *meshes = g_new(sn_rig_mesh, model->mesh_count);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        const sn_model_mesh *mesh = &model->meshes[i];
        sn_rig_mesh_defaults(&meshes[i], sizeof *meshes);
        meshes[i].influence_count = mesh->influence_count;
        meshes[i].positions = (sn_array){mesh->positions, mesh->vertex_count, 0};
        meshes[i].bones = (sn_array){mesh->bones, mesh->vertex_count, 0};
        meshes[i].weights = (sn_array){mesh->weights, mesh->vertex_count, 0};
    }
    return meshes;
}

static bool show_progress(void *progress, double fraction)
{
    cli_progress_update(progress, fraction);
    return true;
}

static cli_status simulate(const bake_job *job, const sn_model *model, sn_clip **baked, sn_bake_report *report)
{
    // The animation that is about to be replaced is no example, so baking a baked file again gives the same fall.
    g_autoptr(GPtrArray) examples = g_ptr_array_new();
    for (uint32_t i = 0; i < model->clip_count; i++)
        if (strcmp(sn_model_clip_name(model, i), job->desc.name) != 0)
            g_ptr_array_add(examples, model->clips[i]);
    g_autofree sn_rig_mesh *meshes = describe_skin(model);
    cli_pool *pool = cli_pool_create(job->threads);
    if (pool == NULL)
        return CLI_FAIL(CLI_FAILED, "cannot start %u threads", job->threads);
    sn_world_desc world;
    sn_world_defaults(&world, sizeof world);
    world.parallel_for = cli_pool_run;
    world.parallel_context = pool;
    world.worker_count = job->threads;

    cli_progress progress = cli_progress_begin("Baking");
    sn_bake_desc desc = job->desc;
    desc.skeleton = model->skeleton;
    desc.meshes = meshes;
    desc.mesh_count = model->mesh_count;
    desc.examples = (const sn_clip *const *)examples->pdata;
    desc.example_count = examples->len;
    desc.height = (float)job->height;
    desc.world = &world;
    desc.progress = show_progress;
    desc.progress_context = &progress;
    sn_error error;
    sn_result result = sn_bake(&desc, baked, report, &error);
    cli_progress_end(&progress);
    cli_pool_destroy(pool);
    return result == SN_OK ? CLI_OK : cli_report(job->input, &error);
}

static void warn(const char *message)
{
    cli_note("warning: %s", message);
}

static cli_status save(bake_job *job, const sn_gltf *source, const sn_clip *baked)
{
    job->file.clip = baked;
    job->file.hold_time = job->desc.ragdoll_at;
    job->file.warn = warn;
    g_autoptr(GBytes) bytes = NULL;
    sn_error error;
    if (sn_gltf_write(source, &job->file, &bytes, &error) != SN_OK)
        return cli_report(job->output, &error);
    if (sn_file_write(job->output, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &error) != SN_OK)
        return CLI_FAIL(CLI_FAILED, "%s: %s", job->output, error.message);
    return CLI_OK;
}

static void print_report(const bake_job *job, const sn_bake_report *report)
{
    if (report->fitted)
        cli_note("the character is %.4g m tall in the file, so a scale of %g was fitted, making it %.3g m; "
                 "--height gives the real height",
                 report->source_height, report->metres_per_unit, report->source_height * report->metres_per_unit);
    if (job->desc.ragdoll_at >= job->desc.seconds)
        cli_note("warning: the animation ends at %g s, before any fall; raise --seconds", job->desc.seconds);
    printf("Wrote %s: animation \"%s\", %u frames at %.5g fps, from a ragdoll of %u bodies.\n", job->output,
           job->desc.name, report->frame_count, report->fps, report->part_count);
}

static cli_status bake_file(bake_job *job)
{
    g_autoptr(sn_gltf) source = NULL;
    sn_error error;
    if (sn_gltf_read(job->input, &source, &error) != SN_OK)
        return cli_report(job->input, &error);
    sn_clip *baked = NULL;
    sn_bake_report report = {.size = sizeof report};
    cli_status status = choose_clip(job, sn_gltf_model(source));
    if (status == CLI_OK)
        status = simulate(job, sn_gltf_model(source), &baked, &report);
    if (status == CLI_OK)
        status = save(job, source, baked);
    if (status == CLI_OK)
        print_report(job, &report);
    sn_clip_destroy(baked);
    return status;
}

cli_status cli_bake(int argc, char **argv)
{
    g_autoptr(GPtrArray) assignments = g_ptr_array_new();
    bake_job job = {.assignments = assignments, .threads = 1, .file.played = -1};
    sn_bake_defaults(&job.desc, sizeof job.desc);
    cli_status status = CLI_OK;
    if (!parse(&job, argc, argv, &status))
        return status;
    g_autoptr(GArray) settings = g_array_new(FALSE, FALSE, sizeof(sn_setting));
    status = split_assignments(assignments, settings);
    job.desc.settings = (const void *)settings->data;
    job.desc.setting_count = settings->len;
    if (status == CLI_OK)
        status = check_output(&job);
    return status == CLI_OK ? bake_file(&job) : status;
}
