#include "cli/command.h"

#include "io/file.h"

#include <string.h>
#include <sys/wait.h>

outcome run_in(const char *folder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = NULL;
    assert_true(g_shell_parse_argv(line, NULL, &words, NULL));
    if (strcmp(words[0], "sinew") == 0) {
        g_free(words[0]);
        words[0] = g_strdup(BUILD_FOLDER "/sinew");
    }
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    int status = 0;
    assert_true(g_spawn_sync(folder, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &errors, &status, NULL));
    assert_true(WIFEXITED(status));
    outcome result = {.status = WEXITSTATUS(status)};
    g_strlcpy(result.output, output, sizeof result.output);
    g_strlcpy(result.errors, errors, sizeof result.errors);
    return result;
}

GBytes *read_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GBytes *bytes = NULL;
    assert_ok(sn_file_read(path, &bytes, NULL));
    return bytes;
}
