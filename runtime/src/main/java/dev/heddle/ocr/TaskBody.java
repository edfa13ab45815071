package dev.heddle.ocr;

/** What a task does. An exception that leaves it stops the run. */
@FunctionalInterface
public interface TaskBody {
  void run(Context context) throws Exception;
}
