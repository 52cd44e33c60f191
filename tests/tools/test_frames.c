// Runs sinew-frames in a folder of its own, and reads the pictures back.
#include "support/testing.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <png.h>

#include <string.h>

#define ROD "doll.json --poses poses.bin --view 0,0 --size 96x96 --fixed "

typedef struct image {
    int width, height;
    uint8_t rgb[256 * 256][3];
} image;

// One capsule, 1 m long and 0.2 m thick: upright, then lying along x, then upright with half of it underground.
static int make_folder(void **state)
{
    static const char doll[] = "{\"bodies\": [{\"capsule\": {\"a\": [0, 0, 0], \"b\": [0, 0.8, 0], \"radius\": 0.1}}]}";
    static const float poses[3][7] = {
        {0, 0.5f, 0, 0, 0, 0, 1}, {0, 0.5f, 0, 0, 0, 0.707107f, 0.707107f}, {0, 0, 0, 0, 0, 0, 1}};
    *state = g_dir_make_tmp(NULL, NULL);
    bool made = *state && g_chdir(*state) == 0 && g_file_set_contents("doll.json", doll, -1, NULL) &&
                g_file_set_contents("poses.bin", (const char *)poses, sizeof poses, NULL);
    return made ? 0 : -1;
}

static int remove_folder(void **state)
{
    int failed = g_remove("doll.json") | g_remove("poses.bin") | g_remove("out.png") | g_rmdir(*state);
    g_free(*state);
    return failed;
}

static void expect_exit(const char *arguments, int code, const char *message)
{
    char *command = g_strconcat("'" BUILD_FOLDER "/sinew-frames' -o out.png ", arguments, NULL), *errors;
    int status;
    assert_true(g_spawn_command_line_sync(command, NULL, &errors, &status, NULL));
    GError *error = NULL;
    g_spawn_check_wait_status(status, &error);
    assert_int_equal(error ? error->code : 0, code);
    assert_non_null(strstr(errors, message));
    g_clear_error(&error);
    g_free(errors);
    g_free(command);
}

static image *read_output(void)
{
    image *picture = g_new0(image, 1);
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&png, "out.png"));
    png.format = PNG_FORMAT_RGB;
    assert_true(PNG_IMAGE_SIZE(png) <= sizeof picture->rgb);
    assert_true(png_image_finish_read(&png, NULL, picture->rgb, 0, NULL));
    picture->width = (int)png.width;
    picture->height = (int)png.height;
    return picture;
}

typedef struct extent {
    double width, height;
} extent;

// Of the subject in the first tile. It is warm in colour, and all else is cool or grey.
static extent draw_and_measure(const char *arguments)
{
    expect_exit(arguments, 0, "");
    image *picture = read_output();
    int left = picture->width, right = -1, top = picture->height, bottom = -1;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < MIN(picture->width, 96); x++) {
            const uint8_t *pixel = picture->rgb[y * picture->width + x];
            if (pixel[0] > pixel[2] + 8) {
                left = MIN(left, x);
                right = MAX(right, x);
                top = MIN(top, y);
                bottom = y;
            }
        }
    g_free(picture);
    assert_true(right >= 0);
    return (extent){right - left + 1, bottom - top + 1};
}

static void tiles_fill_rows_of_the_given_length(void **state)
{
    (void)state;
    expect_exit(ROD "--count 5 --columns 3 --size 40x30", 0, "");
    image *picture = read_output();
    assert_int_equal(picture->width, 3 * 40 + 2 * 2);
    assert_int_equal(picture->height, 2 * 30 + 2);
    g_free(picture);
}

static void a_capsule_is_turned_as_its_frame_says(void **state)
{
    (void)state;
    extent upright = draw_and_measure(ROD "--times 0.0167"), lying = draw_and_measure(ROD "--times 0.0333");
    assert_near(upright.height / upright.width, 5, 0.6);
    assert_near(lying.width / lying.height, 5, 0.6);
}

static void the_ground_hides_what_is_below_it(void **state)
{
    (void)state;
    extent sunk = draw_and_measure(ROD "--times 0.05,0.0167");
    extent clear = draw_and_measure(ROD "--times 0.05,0.0167 --ground -0.5");
    assert_near(sunk.height / sunk.width, 2.5, 0.4);
    assert_near(clear.height / clear.width, 5, 0.6);
}

static void a_character_is_posed_by_its_clip_and_fits_the_tile(void **state)
{
    (void)state;
    extent rest = draw_and_measure("'" BUILD_FOLDER "/mannequin.glb' --view 0,0 --size 96x96 --times 0 --clip rest");
    extent idle = draw_and_measure("'" BUILD_FOLDER "/mannequin.glb' --view 0,0 --size 96x96 --times 0 --clip Idle");
    assert_near(rest.width / rest.height, 1, 0.1); // Arms out.
    assert_below(idle.width / idle.height, 0.4);
    assert_between(idle.height, 75, 94);
}

static void bad_input_is_named_and_harms_no_output(void **state)
{
    (void)state;
    assert_true(g_file_set_contents("out.png", "kept", -1, NULL));
    expect_exit("missing.glb", 2, "missing.glb");
    expect_exit("'" BUILD_FOLDER "/mannequin.glb' --clip Swim", 2, "\"Walk\"");
    expect_exit(ROD "--dolls 2", 2, "--dolls");
    expect_exit(ROD "--times 1,soon", 2, "\"soon\"");
    expect_exit(ROD "--size 0x10", 2, "--size");
    expect_exit("poses.bin --poses poses.bin", 2, "poses.bin");
    char *kept;
    assert_true(g_file_get_contents("out.png", &kept, NULL, NULL));
    assert_string_equal(kept, "kept");
    g_free(kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_fill_rows_of_the_given_length),
        cmocka_unit_test(a_capsule_is_turned_as_its_frame_says),
        cmocka_unit_test(the_ground_hides_what_is_below_it),
        cmocka_unit_test(a_character_is_posed_by_its_clip_and_fits_the_tile),
        cmocka_unit_test(bad_input_is_named_and_harms_no_output),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
