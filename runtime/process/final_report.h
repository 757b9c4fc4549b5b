/* The one report at the end of the process, whichever thread or signal gets there first. */
#ifndef PROF_PROCESS_FINAL_REPORT_H
#define PROF_PROCESS_FINAL_REPORT_H

void final_report_on_exit(void);
void final_report_on_quick_exit(void);
void final_report_on_signal(const char *signal_name);

/* In a forked child, which makes a report of its own. */
void final_report_after_fork(void);

#endif
