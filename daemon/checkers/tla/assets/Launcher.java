package spind;

import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tla2sany.parser.SimpleCharStream;
import tla2sany.parser.TLAplusParserConstants;
import tla2sany.parser.TLAplusParserTokenManager;
import tla2sany.parser.TokenMgrError;
import tlc2.TLC;
import tlc2.TLCGlobals;
import tlc2.output.EC;
import tlc2.tool.ITool;
import util.SimpleFilenameToStream;
import util.ToolIO;

/**
 * Translates PlusCal and runs TLC in one virtual machine. The arguments are TLC's, and the
 * properties that start with "spind." are ours. It adds messages of its own to TLC's, and the last
 * one holds TLC's exit status or one of ours: output.h lists them.
 */
final class Launcher {
    static final int TRANSLATED = 9001, PROGRESS = 9002, LINES = 9003, ASSUMED = 9004;
    static final int STATUS = 9005, OWN_TRANSLATION = 9006, NEVER_ENABLED = 9007;
    static final int TOUR = 9008, BARRED = 9009, DESCRIBED = 9010;
    static final int ASYMMETRIC = 9011, SYMMETRY_SAMPLED = 9012;
    static final int BAD_ALGORITHM = 20, SLOW_TRANSLATION = 21, TOO_DEEP = 22;
    static final int UNREADABLE_CONFIG = 23, ONLY_READ = 24, NO_SUCH_MUTANT = 25, TOO_LONG = 26;

    static volatile boolean translating = true;

    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler(new Crash());
        new Watchdog().start();
        List<Translation> translations = new ArrayList<>();
        for (String entry : list("spind.translate")) {
            String[] parts = entry.split(":");
            translations.add(new Translation(parts[0], Integer.parseInt(parts[1])));
        }
        translating = false;
        report(TRANSLATED, cpuMilliseconds() + " " + System.currentTimeMillis());

        Path configuration = Path.of(arguments[arguments.length - 1] + ".cfg");
        // The translator leaves Termination out where no process can end.
        if (Boolean.getBoolean("spind.implied") && !translations.get(0).defines("Termination"))
            Files.writeString(configuration,
                              Files.readString(configuration).replace("PROPERTY Termination", ""));
        checkConfiguration(configuration);
        if (Boolean.getBoolean("spind.onlyRead"))
            ToolIO.out = new UntilSearch();
        TLC tlc = new TLC();
        if (!tlc.handleParameters(arguments))
            exit(1);
        tlc.setResolver(new SimpleFilenameToStream());
        int status = EC.ExitStatus.errorConstantToExitStatus(tlc.process());
        boolean violated = status >= EC.ExitStatus.VIOLATION_DEADLOCK &&
                           status <= EC.ExitStatus.VIOLATION_ASSERT;
        if ((status == 0 || violated) && TLCGlobals.mainChecker != null)
            examine(TLCGlobals.mainChecker.tool, status);
        for (Translation translation : translations)
            translation.reportLines();
        exit(status);
    }

    /** TLC takes what its lexer refuses for the end of the file, and checks nothing after it. */
    private static void checkConfiguration(Path file) throws IOException {
        byte[] text = (Files.readString(file) + "\n").getBytes(StandardCharsets.UTF_8);
        var stream = new SimpleCharStream(new ByteArrayInputStream(text), 1, 1);
        var lexer = new TLAplusParserTokenManager(stream, TLAplusParserConstants.SPEC);
        try {
            while (lexer.getNextToken().kind != TLAplusParserConstants.EOF)
                continue;
        } catch (TokenMgrError refusal) {
            System.out.println("Unreadable at line " + stream.getBeginLine());
            exit(UNREADABLE_CONFIG);
        }
    }

    static void exit(int status) {
        synchronized (System.out) {
            report(STATUS, Integer.toString(status));
            System.out.flush();
            Runtime.getRuntime().halt(0);
        }
    }

    static void report(int code, String body) {
        System.out.println("@!@!@STARTMSG " + code + ":0 @!@!@\n" + body + "\n@!@!@ENDMSG " + code
                           + " @!@!@");
    }

    static long cpuMilliseconds() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
        return 10 * (Long.parseLong(fields[11]) + Long.parseLong(fields[12]));
    }

    /** The names in a property of ours, which commas separate. */
    static List<String> list(String property) {
        String names = System.getProperty(property, "");
        return names.isEmpty() ? List.of() : List.of(names.split(","));
    }

    private static void examine(ITool tool, int status) {
        // What the spec prints, and TLC says of it, has been heard once.
        tlc2.module.TLC.OUTPUT = new BufferedWriter(Writer.nullWriter());
        ToolIO.out = new PrintStream(OutputStream.nullOutputStream());
        if (status == 0)
            Search.reportNeverEnabled();
        if (status == 0 && tool.getSymmetryPerms() != null)
            new Symmetry(tool).review(TLCGlobals.mainChecker.getDistinctStatesGenerated());
        if (!Boolean.getBoolean("spind.graded"))
            return;
        Fairness fairness = status == 0 ? new Fairness(tool) : null;
        // A search that stopped at a violation may be one of an endless spec.
        Long most = Long.getLong(status == 0 ? "spind.tourIfHolds" : "spind.tourIfViolated");
        if (most != null)
            new Tour(tool, fairness, list("spind.teachers")).run(most);
    }

    /** Ends the run when TLC has read everything, and announces its search. */
    private static final class UntilSearch extends PrintStream {
        UntilSearch() {
            super(System.out, true, StandardCharsets.UTF_8);
        }

        @Override
        public void println(String line) {
            if (line.startsWith("@!@!@STARTMSG " + EC.TLC_COMPUTING_INIT + ":"))
                exit(ONLY_READ);
            super.println(line);
        }
    }

    /** The other threads would keep the machine waiting until its time is up. */
    private static final class Crash implements Thread.UncaughtExceptionHandler {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }
}
