// Work in the library while other Python threads run, on a context that is borrowed for it.
#ifndef PYTHON_JOB_H
#define PYTHON_JOB_H

#include "binding.h"
#include "stage/source.h"

typedef struct job {
    rst_context *context;
    rst_error error;
    notice_sink notices; ///< Turns warnings into Python's, once the job is over.

    struct crew *crew;
    PyThreadState *python;
    text_list warnings;
    bool is_on_main_thread, interrupted;
    double next_signal_check;
} job;

/// For `threads` below: RASTRUM_THREADS, or else every core.
enum { USUAL_THREADS = -1 };

/// Call it once, on import.
bool find_main_thread(void);

/// Borrows a context: `preferred` (may be NULL) if that is idle and has so many threads. It raises
/// an exception on failure. The job must not move until job_finish.
bool job_prepare(job *self, int32_t threads, const rst_context *preferred);

/// Releases the GIL.
void job_start(job *self);

/// Takes the GIL, and gives the context back.
void job_stop(job *self);

/// Issues the warnings and, unless the work was `ok`, raises the job's error. False if an exception
/// is set. Other Python code may run meanwhile.
bool job_report(job *self, bool ok);

/// Both of those.
bool job_finish(job *self, bool ok);

#endif
