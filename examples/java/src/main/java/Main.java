import java.nio.file.Path;
import org.semiflow.api.PetriNet;
import org.semiflow.api.Query;

/** Checks the net in a file for deadlocks. */
public final class Main {
  public static void main(String[] args) {
    System.out.println(PetriNet.load(Path.of(args[0])).check(Query.deadlockFree()));
  }
}
