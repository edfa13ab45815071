/* The version of the specification, and the extensions as bits. */
#ifndef HEDDLE_OCR_VERSION_H
#define HEDDLE_OCR_VERSION_H

#include "ocr-types.h"

#define OCR_MAJOR_VERSION 1
#define OCR_MINOR_VERSION 2
#define OCR_PATCH_VERSION 0
#define OCR_VERSION "1.2.0"

HEDDLE_BEGIN_C
u32 heddleVersionPart(const void *version, u32 part);
HEDDLE_END_C

#define OCR_VERSION_GET_MAJOR(version) heddleVersionPart(version, 0)
#define OCR_VERSION_GET_MINOR(version) heddleVersionPart(version, 1)
#define OCR_VERSION_GET_PATCH(version) heddleVersionPart(version, 2)

#define OCR_VERSION_LEGACY_BIT 0x02
#define OCR_VERSION_AFFINITY_BIT 0x04
#define OCR_VERSION_PARAMS_EVT_BIT 0x08
#define OCR_VERSION_COUNTED_EVT_BIT 0x10
#define OCR_VERSION_RTITF_BIT 0x20
#define OCR_VERSION_PAUSE_BIT 0x40
#define OCR_VERSION_LABELING_BIT 0x80

#define OCR_VERSION_EXTENSION_BITMAP                                                           \
  ((u64)(OCR_VERSION_AFFINITY_BIT | OCR_VERSION_PARAMS_EVT_BIT | OCR_VERSION_COUNTED_EVT_BIT | \
         OCR_VERSION_RTITF_BIT | OCR_VERSION_LABELING_BIT))

/* Let a program pass an affinity to version 1.0 and a hint to later ones. */
#define PICK_1_1(hint, affinity) (hint)

#endif
