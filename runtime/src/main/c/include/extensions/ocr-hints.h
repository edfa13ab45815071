/* Hints. They never change what a program computes. */
#ifndef HEDDLE_OCR_HINTS_H
#define HEDDLE_OCR_HINTS_H

#include "../ocr-types.h"

HEDDLE_BEGIN_C

/* These edit a local value. OCR_EINVAL for a property of another type. */
u8 ocrHintInit(ocrHint_t *hint, ocrHintType_t type);
u8 ocrHintSetValue(ocrHint_t *hint, ocrHintProp_t property, ocrHintVal_t value);
u8 ocrHintUnsetValue(ocrHint_t *hint, ocrHintProp_t property);
/* OCR_ENOENT if the property is not set. */
u8 ocrHintGetValue(const ocrHint_t *hint, ocrHintProp_t property, ocrHintVal_t *value);

#define ocrSetHintValue ocrHintSetValue
#define ocrUnsetHintValue ocrHintUnsetValue
#define ocrGetHintValue ocrHintGetValue

/* These copy the properties that are set, to and from an object of the hint's type. */
HEDDLE_CALL(ocrSetHint, ocrGuid_t object, const ocrHint_t *hint);
#define ocrSetHint(...) ocrSetHint_at(HEDDLE_SITE, __VA_ARGS__)

HEDDLE_CALL(ocrGetHint, ocrGuid_t object, ocrHint_t *hint);
#define ocrGetHint(...) ocrGetHint_at(HEDDLE_SITE, __VA_ARGS__)

HEDDLE_END_C

#endif
