package dev.heddle.ocr;

import dev.heddle.runtime.core.LabelRange;

/** A range of labeled GUIDs. With it, tasks agree on an object before any has created it. */
public sealed interface Labels<T extends Handle> extends Handle permits LabelRange {
  Label<T> at(long index);
}
