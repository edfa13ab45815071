package dev.heddle.ocr;

/** A call broke a rule of OCR. */
public final class OcrException extends RuntimeException {
  /** OCR's error codes. */
  public enum Code {
    EPERM,
    ENOENT,
    ENOMEM,
    EACCES,
    EINVAL,
    ENOTSUP,
    EGUIDEXISTS
  }

  private final Code code;
  private final String rule;

  public OcrException(Code code, String rule, String message) {
    super(message);
    this.code = code;
    this.rule = rule;
  }

  public Code code() {
    return code;
  }

  /** See {@link Finding#rule}. */
  public String rule() {
    return rule;
  }
}
