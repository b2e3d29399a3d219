// Ending on a signal without leaving a temporary file.
#ifndef CLI_INTERRUPTS_H
#define CLI_INTERRUPTS_H

/// The signals that end a process still do, but only once no thread is replacing a file. One that
/// the parent ignores, as nohup does, stays ignored.
void finish_writes_on_interrupt(void);

#endif
