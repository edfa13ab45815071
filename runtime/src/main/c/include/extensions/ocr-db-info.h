/* The size of a data block. */
#ifndef HEDDLE_OCR_DB_INFO_H
#define HEDDLE_OCR_DB_INFO_H

#include "../ocr-types.h"

HEDDLE_BEGIN_C

HEDDLE_CALL(ocrDbGetSize, ocrGuid_t block, u64 *bytes);
#define ocrDbGetSize(...) ocrDbGetSize_at(HEDDLE_SITE, __VA_ARGS__)

HEDDLE_END_C

#endif
