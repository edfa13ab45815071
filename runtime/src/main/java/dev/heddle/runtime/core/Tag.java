package dev.heddle.runtime.core;

import java.util.Objects;

/** A debug tag. */
public record Tag(String text, long first, long second) {
  public Tag {
    Objects.requireNonNull(text, "a tag needs a text");
  }

  @Override
  public String toString() {
    return text + " " + first + " " + second;
  }
}
