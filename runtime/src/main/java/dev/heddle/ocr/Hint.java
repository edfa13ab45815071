package dev.heddle.ocr;

/** Advice that an object carries. It never changes a result, and the engines may ignore it. */
public enum Hint {
  PRIORITY,
  AFFINITY,
  BUSIEST_SLOT
}
