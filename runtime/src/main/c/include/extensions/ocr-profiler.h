/* The reference runtime's profiler marks, which do nothing here. Use `heddle run --trace`. */
#ifndef HEDDLE_OCR_PROFILER_H
#define HEDDLE_OCR_PROFILER_H

#define START_PROFILE(name)
#define PAUSE_PROFILE
#define RESUME_PROFILE
#define EXIT_PROFILE
#define RETURN_PROFILE(value) return value;

#endif
