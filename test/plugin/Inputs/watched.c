/* Each function of this file is named for whether its call is watched. */
struct CUstream_st;
struct _IO_FILE; // NOLINT(bugprone-reserved-identifier)
int setjmp(void *place);
void siglongjmp(void *place, int value);
__attribute__((noreturn)) void quick_exit(int status);
__attribute__((noreturn)) void errx(int status, const char *format, ...);
int dup2(int from, int to);
struct _IO_FILE *freopen64(const char *path, const char *mode, struct _IO_FILE *stream);
int cuStreamBeginCapture(struct CUstream_st *stream);
int cudaStreamEndCapture_ptsz(struct CUstream_st *stream, void *graph);
int cuLaunchHostFunc(struct CUstream_st *stream, void (*function)(void *), void *data);
void callback(void *data);

int yes_setjmp(void) { return setjmp(0); }
void yes_longjmp(void) { siglongjmp(0, 1); }
void yes_exit(void) { quick_exit(0); }
void yes_err(void) { errx(1, "text"); }
void yes_dup(void) { dup2(1, 2); }
void yes_freopen(void) { freopen64("path", "w", 0); }
void yes_capture_with_no_mode(void) { cuStreamBeginCapture(0); }
void yes_end_of_capture(void) { cudaStreamEndCapture_ptsz(0, 0); }
void yes_host_function(void) { cuLaunchHostFunc(0, callback, 0); }

/* These are the program's own. */
void err(int status, const char *text);
int dup3(int only);
void freopen(const char *path, const char *mode, int number);
int cudaStreamDestroyAll(int count);
void cuStreamDestroyLater(void *stream);
int dup2_all(int from, int to);
static int sigsetjmp(void *place) { return place != 0; }

void no_it_returns(void) { err(1, "text"); }
void no_too_few_arguments(void) { dup3(2); }
void no_stream_is_returned(void) { freopen("path", "w", 0); }
void no_stream_is_taken(void) { cudaStreamDestroyAll(2); }
void no_result(void) { cuStreamDestroyLater(0); }
void no_longer_name(void) { dup2_all(1, 2); }
void no_static(void) { sigsetjmp(0); }
