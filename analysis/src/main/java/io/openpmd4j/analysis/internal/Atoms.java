package io.openpmd4j.analysis.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The masses of atoms, isotopes and molecules, written as in {@code Ar}, {@code #3He} or {@code Ca(OH)2}. */
final class Atoms {
    /** IUPAC's abridged standard atomic weights; for an element without one, the mass number of a long-lived isotope. */
    private static final Map<String, Double> ELEMENTS = table("""
    H 1.008 He 4.002602 Li 6.94 Be 9.0121831 B 10.81 C 12.011 N 14.007 O 15.999 F 18.998403 Ne 20.1797
    Na 22.989769 Mg 24.305 Al 26.981538 Si 28.085 P 30.973762 S 32.06 Cl 35.45 Ar 39.948 K 39.0983 Ca 40.078
    Sc 44.955907 Ti 47.867 V 50.9415 Cr 51.9961 Mn 54.938043 Fe 55.845 Co 58.933194 Ni 58.6934 Cu 63.546
    Zn 65.38 Ga 69.723 Ge 72.630 As 74.921595 Se 78.971 Br 79.904 Kr 83.798 Rb 85.4678 Sr 87.62 Y 88.905838
    Zr 91.224 Nb 92.90637 Mo 95.95 Tc 97 Ru 101.07 Rh 102.90549 Pd 106.42 Ag 107.8682 Cd 112.414 In 114.818
    Sn 118.710 Sb 121.760 Te 127.60 I 126.90447 Xe 131.293 Cs 132.905452 Ba 137.327 La 138.90547 Ce 140.116
    Pr 140.90766 Nd 144.242 Pm 145 Sm 150.36 Eu 151.964 Gd 157.25 Tb 158.925354 Dy 162.500 Ho 164.930329
    Er 167.259 Tm 168.934219 Yb 173.045 Lu 174.9668 Hf 178.486 Ta 180.94788 W 183.84 Re 186.207 Os 190.23
    Ir 192.217 Pt 195.084 Au 196.966570 Hg 200.592 Tl 204.38 Pb 207.2 Bi 208.98040 Po 209 At 210 Rn 222 Fr 223
    Ra 226 Ac 227 Th 232.0377 Pa 231.03588 U 238.02891 Np 237 Pu 244 Am 243 Cm 247 Bk 247 Cf 251 Es 252 Fm 257
    Md 258 No 259 Lr 262 Rf 267 Db 268 Sg 269 Bh 270 Hs 269 Mt 277 Ds 281 Rg 282 Cn 285 Nh 286 Fl 290 Mc 290
    Lv 293 Ts 294 Og 294""");

    /** Of the neutral atoms that are common in beams and targets. */
    private static final Map<String, Double> ISOTOPES = table("""
    1H 1.00782503190 2H 2.01410177784 3H 3.01604928132 3He 3.01602932197 4He 4.00260325413 6Li 6.0151228874
    7Li 7.016003434 9Be 9.01218306 10B 10.01293686 11B 11.00930517 12C 12 13C 13.00335483534 14C 14.003241989
    14N 14.00307400425 15N 15.0001088983 16O 15.9949146193 17O 16.999131756 18O 17.9991596121 19F 18.998403162
    20Ne 19.992440175 22Ne 21.99138511 23Na 22.989769282 24Mg 23.98504169 27Al 26.98153841 28Si 27.976926534
    32S 31.972071174 35Cl 34.96885269 36Ar 35.96754511 40Ar 39.962383122 40Ca 39.96259085 48Ca 47.9525227
    56Fe 55.9349355 58Ni 57.9353417 63Cu 62.9295971 84Kr 83.91149773 86Kr 85.91061062 129Xe 128.90478086
    132Xe 131.90415508 136Xe 135.90721447 197Au 196.9665701 208Pb 207.976652 209Bi 208.9803986
    235U 235.0439281 238U 238.0507869""");

    private static final Pattern TOKEN =
            Pattern.compile("([(\\[])|(?:([)\\]])|(?:#([1-9][0-9]{0,2}))?([A-Z][a-z]?))([1-9][0-9]{0,8})?");

    /**
     * @param daltons of the neutral particle
     * @param assumption what was taken for a mass that the name leaves open; empty if nothing
     */
    record Mass(double daltons, String assumption) {}

    private Atoms() {}

    /** Returns nothing for text that is no formula. */
    static Optional<Mass> massOf(String formula) {
        Deque<Double> outer = new ArrayDeque<>();
        double sum = 0;
        Set<String> assumptions = new LinkedHashSet<>();
        Matcher token = TOKEN.matcher(formula);
        for (int at = 0; at < formula.length(); at = token.end()) {
            if (!token.region(at, formula.length()).lookingAt()
                    || (token.group(2) != null && outer.isEmpty())
                    || (token.group(4) != null && !ELEMENTS.containsKey(token.group(4)))) {
                return Optional.empty();
            }
            double count = token.group(5) == null ? 1 : Double.parseDouble(token.group(5));
            if (token.group(1) != null) {
                outer.push(sum);
                sum = 0;
            } else if (token.group(2) != null) {
                sum = outer.pop() + count * sum;
            } else if (token.group(3) == null) {
                sum += count * requireNonNull(ELEMENTS.get(token.group(4)));
                assumptions.add("the standard atomic weight of " + token.group(4));
            } else {
                Double known = ISOTOPES.get(token.group(3) + token.group(4));
                sum += count * (known != null ? known : Double.parseDouble(token.group(3)));
                if (known == null) {
                    assumptions.add("the mass number of #" + token.group(3) + token.group(4));
                }
            }
        }
        return sum > 0 && outer.isEmpty()
                ? Optional.of(new Mass(sum, String.join(" and ", assumptions)))
                : Optional.empty();
    }

    private static Map<String, Double> table(String pairs) {
        List<String> words =
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(pairs);
        return Lists.partition(words, 2).stream()
                .collect(Collectors.toUnmodifiableMap(pair -> pair.get(0), pair -> Double.valueOf(pair.get(1))));
    }
}
