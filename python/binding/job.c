#include "job.h"

#include <pthread.h>
#include <time.h>

/// Taking the GIL may cost several milliseconds, so it is done seldom.
#define SECONDS_BETWEEN_SIGNAL_CHECKS 0.05

/// A context and its threads. There are as many as have ever worked at once, however many scenes
/// there are, and they last as long as the process.
typedef struct crew {
    rst_context *context;
    rst_context_desc desc;
    job *job; ///< NULL while idle.
    struct crew *next;
} crew;

// The GIL guards both.
static crew *crews;
static unsigned long main_thread;

static void become_main_thread(void)
{
    main_thread = PyThread_get_thread_ident();
}

bool find_main_thread(void)
{
    PyObject *threading = PyImport_ImportModule("threading");
    PyObject *thread = threading ? PyObject_CallMethod(threading, "main_thread", NULL) : NULL;
    PyObject *identity = thread ? PyObject_GetAttrString(thread, "ident") : NULL;
    if (identity) main_thread = PyLong_AsUnsignedLong(identity);
    Py_XDECREF(identity);
    Py_XDECREF(thread);
    Py_XDECREF(threading);
    pthread_atfork(NULL, NULL, become_main_thread);
    return !PyErr_Occurred();
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// Python handles signals on its main thread alone. A handler that raises cancels the job.
static bool check_signals(void *user, const char *activity, float done)
{
    (void)activity;
    (void)done;
    job *self = ((crew *)user)->job;
    if (self->is_on_main_thread && !self->interrupted &&
        PyThread_get_thread_ident() == main_thread && now() >= self->next_signal_check) {
        PyEval_RestoreThread(self->python);
        self->interrupted = PyErr_CheckSignals() != 0;
        self->python = PyEval_SaveThread();
        self->next_signal_check = now() + SECONDS_BETWEEN_SIGNAL_CHECKS;
    }
    return !self->interrupted;
}

static crew *find_crew(rst_context_desc desc, const rst_context *preferred, rst_error *error)
{
    crew *found = NULL;
    for (crew *each = crews; each; each = each->next)
        if (!each->job && each->desc.threads == desc.threads && each->desc.isa == desc.isa &&
            (!found || each->context == preferred))
            found = each;
    if (found) return found;

    found = rst_allocate(NULL, 1, sizeof *found, error);
    if (!found) return NULL;
    desc.progress = (rst_progress){check_signals, found};
    *found = (crew){rst_context_create(&desc, error), desc, .next = crews};
    if (found->context) return crews = found;
    rst_free(NULL, found);
    return NULL;
}

static void keep_warning(void *user, severity level, const char *message)
{
    if (level == SEVERITY_WARNING) text_list_add(&((job *)user)->warnings, message);
}

bool job_prepare(job *self, int32_t threads, const rst_context *preferred)
{
    *self = (job){.notices = {keep_warning, self},
                  .is_on_main_thread = PyThread_get_thread_ident() == main_thread,
                  .next_signal_check = now() + SECONDS_BETWEEN_SIGNAL_CHECKS};
    const bool given = threads != USUAL_THREADS;
    rst_context_desc desc = {.threads = given ? threads : 0};
    if (read_context_variables(&desc, given, &self->error))
        self->crew = find_crew(desc, preferred, &self->error);
    if (!self->crew) {
        raise_error(&self->error);
        return false;
    }
    self->crew->job = self;
    self->context = self->crew->context;
    return true;
}

void job_start(job *self)
{
    self->python = PyEval_SaveThread();
}

void job_stop(job *self)
{
    PyEval_RestoreThread(self->python);
    self->crew->job = NULL;
}

bool job_report(job *self, bool ok)
{
    // The package's function lies between this one and the user's.
    enum { STACK_LEVEL = 2 };
    for (size_t i = 0; i < self->warnings.count && !PyErr_Occurred(); i++)
        PyErr_WarnFormat(warning_class, STACK_LEVEL, "%s", self->warnings.items[i]);
    text_list_free(&self->warnings);
    if (!ok && !PyErr_Occurred()) raise_error(&self->error);
    return !PyErr_Occurred();
}

bool job_finish(job *self, bool ok)
{
    job_stop(self);
    return job_report(self, ok);
}
