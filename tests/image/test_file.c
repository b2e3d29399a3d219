#include "check.h"

#include <fcntl.h>
#include <glob.h>
#include <rastrum/image_file.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const rst_bytes older = {"older", 5}, newer = {"the newer one", 13};

static void assert_holds(const char *path, rst_bytes expected)
{
    const rst_bytes file = rst_file_read(path, NULL);
    assert_non_null(file.data);
    assert_int_equal(file.size, expected.size);
    assert_memory_equal(file.data, expected.data, expected.size);
    rst_bytes_free(file);
}

static mode_t mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void assert_no_temporary_file(void)
{
    glob_t found;
    assert_int_equal(glob(".rastrum*", 0, NULL, &found), GLOB_NOMATCH);
}

static int start_with_an_older_file(void **state)
{
    (void)state;
    const char *const leftovers[] = {"file", "folder/link", "link", "pipe", "folder"};
    for (size_t i = 0; i < COUNT_OF(leftovers); i++)
        remove(leftovers[i]);
    umask(022);
    return !rst_file_write("file", older, NULL);
}

static void a_full_disk_leaves_the_older_file_and_nothing_else(void **state)
{
    (void)state;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max});
    rst_error error;
    const bool written = rst_png_write("file", (rst_image){&(rst_color){0}, 1, 1}, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(written);
    assert_int_equal(error.code, RST_ERROR_IO);
    assert_contains(error.message, "cannot write file: File too large");
    assert_holds("file", older);
    assert_no_temporary_file();
}

static void permissions_follow_the_umask_and_then_stay(void **state)
{
    (void)state;
    assert_int_equal(mode_of("file") & 0777, 0644);
    chmod("file", 0660);
    assert_true(rst_file_write("file", newer, NULL));
    assert_int_equal(mode_of("file") & 0777, 0660);
    assert_holds("file", newer);
}

static void a_read_only_file_is_not_replaced(void **state)
{
    (void)state;
    if (geteuid() == 0) skip(); // Nothing is read-only to root.
    chmod("file", 0444);
    assert_false(rst_file_write("file", newer, NULL));
    assert_holds("file", older);
}

static void links_stay_links_even_when_they_dangle(void **state)
{
    (void)state;
    assert_int_equal(mkdir("folder", 0777), 0);
    assert_int_equal(symlink("../file", "folder/link"), 0);
    assert_int_equal(symlink("folder/link", "link"), 0);
    for (int round = 0; round < 2; round++) {
        assert_true(rst_file_write("link", newer, NULL));
        assert_true(S_ISLNK(mode_of("link")) && S_ISLNK(mode_of("folder/link")));
        assert_holds("file", newer);
        remove("file");
    }
    assert_int_equal(symlink("link", "file"), 0);
    assert_false(rst_file_write("link", newer, NULL));
}

static void a_pipe_is_written_and_read_in_place(void **state)
{
    (void)state;
    static uint32_t words[100000];
    for (uint32_t i = 0; i < COUNT_OF(words); i++)
        words[i] = i;
    assert_int_equal(mkfifo("pipe", 0666), 0);
    const pid_t writer = fork();
    if (writer == 0) _exit(!rst_file_write("pipe", (rst_bytes)RST_BYTES(words), NULL));
    assert_holds("pipe", (rst_bytes)RST_BYTES(words));
    int status;
    assert_int_equal(waitpid(writer, &status, 0), writer);
    assert_int_equal(status, 0);
    assert_true(S_ISFIFO(mode_of("pipe")));
}

static void nothing_is_written_once_writing_is_stopped(void **state)
{
    (void)state;
    const pid_t child = fork();
    if (child == 0) {
        rst_file_stop_writing();
        _exit(rst_file_write("file", newer, NULL) || rst_file_write("link", newer, NULL));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_holds("file", older);
    assert_int_not_equal(access("link", F_OK), 0);
}

static void end_at_once(int number)
{
    rst_file_stop_writing();
    _exit(number == SIGTERM ? 0 : 1);
}

static void an_interrupt_leaves_a_whole_file_and_no_other(void **state)
{
    (void)state;
    for (int round = 0; round < 40; round++) {
        int ready[2];
        assert_int_equal(pipe(ready), 0);
        const pid_t writer = fork();
        if (writer == 0) {
            sigaction(SIGTERM, &(struct sigaction){.sa_handler = end_at_once}, NULL);
            for (int count = 0; rst_file_write("file", newer, NULL); count++)
                if (count == 0) close(ready[1]);
            _exit(1);
        }
        close(ready[1]);
        assert_int_equal(read(ready[0], &(char){0}, 1), 0);
        close(ready[0]);
        nanosleep(&(struct timespec){.tv_nsec = 7000 * round}, NULL);
        kill(writer, SIGTERM);
        int status;
        assert_int_equal(waitpid(writer, &status, 0), writer);
        assert_int_equal(status, 0);
        assert_holds("file", newer);
        assert_no_temporary_file();
    }
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    rst_error error;
    assert_false(rst_file_write("absent/file", newer, &error));
    assert_contains(error.message, "absent/file: No such file");
    assert_false(rst_file_write(".", newer, &error));
    assert_contains(error.message, "directory");
    assert_false(rst_file_write(NULL, newer, &error));
    assert_null(rst_image_read("absent", &error).pixels);
    assert_int_equal(error.code, RST_ERROR_IO);
    assert_null(rst_file_read(".", &error).data);
    assert_contains(error.message, "directory");
    assert_int_equal(truncate("file", (off_t)1 << 31), 0);
    assert_null(rst_file_read("file", &error).data);
    assert_int_equal(error.code, RST_ERROR_LIMIT);
    remove("file");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, start_with_an_older_file)
    const struct CMUnitTest tests[] = {
        TEST(a_full_disk_leaves_the_older_file_and_nothing_else),
        TEST(permissions_follow_the_umask_and_then_stay),
        TEST(a_read_only_file_is_not_replaced),
        TEST(links_stay_links_even_when_they_dangle),
        TEST(a_pipe_is_written_and_read_in_place),
        TEST(nothing_is_written_once_writing_is_stopped),
        TEST(an_interrupt_leaves_a_whole_file_and_no_other),
        TEST(failures_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
