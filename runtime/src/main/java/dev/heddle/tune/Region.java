package dev.heddle.tune;

import dev.heddle.runtime.tuning.MarkedRegion;

/**
 * A marked part of a program. A configuration holds for the whole process, so one task or thread
 * may enter a region and another exit it. Where several of a plain program's threads enter the
 * phase, the marks of the first one count.
 */
public sealed interface Region permits MarkedRegion {
  /** Exits the region when it is closed. */
  sealed interface Visit extends AutoCloseable permits MarkedRegion {
    @Override
    void close();
  }

  /** Switches to the region's configuration. */
  Visit enter();

  /** Goes back to the configuration around it. */
  void exit();
}
