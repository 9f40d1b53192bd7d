package org.semiflow.verifier.check.temporal;

/** How far a piece of evidence stands; the cause is empty if it was fully checked. */
public record Finding(Status status, String cause) {
  static final Finding CHECKED = new Finding(Status.CHECKED, "");

  /** From best to worst. */
  public enum Status {
    CHECKED,
    /** Nothing is wrong, but a part rests on a search alone. */
    PARTLY,
    FAILED
  }

  static Finding partly(String cause) {
    return new Finding(Status.PARTLY, cause);
  }

  static Finding failed(String cause) {
    return new Finding(Status.FAILED, cause);
  }

  /** The worse of the two, or this one if they are alike. */
  Finding and(Finding other) {
    return other.status.compareTo(status) > 0 ? other : this;
  }
}
