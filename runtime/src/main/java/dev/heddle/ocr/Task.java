package dev.heddle.ocr;

import dev.heddle.runtime.core.TaskObject;

/** Runs once, when all its slots are satisfied, and never waits. */
public sealed interface Task extends Handle permits TaskObject {
  /**
   * The event that gets the task's result.
   *
   * @throws OcrException if the task was built without one
   */
  Event output();
}
