package dev.heddle.ocr;

/** A run ended with a status other than 0. */
public final class RunFailedException extends RuntimeException {
  private final transient Outcome outcome;

  RunFailedException(Outcome outcome) {
    super("the run ended with status " + outcome.status());
    this.outcome = outcome;
  }

  public Outcome outcome() {
    return outcome;
  }
}
