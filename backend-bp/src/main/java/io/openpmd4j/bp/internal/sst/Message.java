package io.openpmd4j.bp.internal.sst;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.bp5.FfsStruct.Field;
import java.util.ArrayList;
import java.util.List;

/**
 * The messages of SST, as we send them. ADIOS2 drops a message with other field names or types than its own, and overruns its
 * heap on a struct of another size, so the unused holes here are meant. What we receive is decoded by its own description.
 *
 * <p>An ID is any number that its owner chooses and the other side echoes. A condition pairs an answer with its question.
 */
public enum Message {
    QUERY(struct("DPQuery", 16, u64("writer_ID", 0), u32("writer_response_condition", 8))),
    QUERY_RESPONSE(struct("DPQueryResponse", 16, u32("writer_response_condition", 0), text("writer_data_plane", 8))),
    REGISTER(
            struct(
                    "ReaderRegister",
                    40,
                    u64("writer_ID", 0),
                    u32("writer_response_condition", 8),
                    u32("ReaderCohortSize", 12),
                    u32("SpecPreload", 16),
                    new Field("CP_ReaderInfo", "(*cp_reader)[ReaderCohortSize]", 16, 24),
                    new Field("DP_ReaderInfo", "(*EvpathReaderContactInfo)[ReaderCohortSize]", 24, 32)),
            struct("cp_reader", 16, text("ContactInfo", 0), u64("reader_ID", 8)),
            struct("EvpathReaderContactInfo", 24, text("ContactString", 0), u64("reader_ID", 16))),
    RESPONSE(response(true)),
    /** For ADIOS2 2.9 and 2.10, whose parameters lack one. */
    OLD_RESPONSE(response(false)),
    ACTIVATE(struct("ReaderActivate", 8, u64("WSR_Stream", 0))),
    REQUEST_STEP(struct("ReaderRequestStep", 8, u64("WSR_Stream", 0))),
    STEP(
            struct(
                    "timestepMetadata",
                    56,
                    u64("RS_Stream", 0),
                    u64("timestep", 8),
                    u32("cohort_size", 16),
                    u32("preload_mode", 20),
                    new Field("formats", "*FFSFormatBlock", 40, 24),
                    new Field("metadata", "SstBlock[cohort_size]", 16, 32),
                    new Field("attribute_data", "SstBlock[cohort_size]", 16, 40)),
            struct(
                    "FFSFormatBlock",
                    40,
                    new Field("FormatServerRep", "char[FormatServerRepLen]", 1, 0),
                    u64("FormatServerRepLen", 8),
                    new Field("FormatIDRep", "char[FormatIDRepLen]", 1, 16),
                    u64("FormatIDRepLen", 24),
                    new Field("Next", "*FFSFormatBlock", 40, 32)),
            struct("SstBlock", 16, u64("BlockSize", 0), new Field("BlockData", "char[BlockSize]", 1, 8))),
    READ(struct(
            "EvpathReadRequest",
            48,
            u64("Timestep", 0),
            u64("Offset", 8),
            u64("Length", 16),
            u64("WS_Stream", 24),
            u64("RS_Stream", 32),
            u32("RequestingRank", 40),
            u32("NotifyCondition", 44))),
    REPLY(struct(
            "EvpathReadReply",
            40,
            u64("Timestep", 0),
            u64("RS_Stream", 16),
            u64("DataLength", 8),
            new Field("Data", "char[DataLength]", 1, 24),
            u32("NotifyCondition", 32))),
    /** All values of a rank, ahead of their step. */
    PRELOAD(struct(
            "EvpathPreload",
            40,
            u64("Timestep", 0),
            u64("RS_Stream", 24),
            u64("WriterRank", 16),
            u64("DataLength", 8),
            new Field("Data", "char[DataLength]", 1, 32))),
    RELEASE(struct("ReleaseTimestep", 16, u64("WSR_Stream", 0), u64("Timestep", 8))),
    READER_CLOSE(struct("ReaderClose", 8, u64("WSR_Stream", 0))),
    WRITER_CLOSE(struct("WriterClose", 16, u64("RS_Stream", 0), u64("FinalTimestep", 8))),
    /** Any message that we neither send nor act on. */
    OTHER(struct("", 0));

    /** The value of the parameter {@code MarshalMethod} that stands for BP5. */
    public static final int BP5_MARSHALLING = 2;

    /** The structs and their description, which are never changed. */
    @SuppressWarnings("ImmutableEnumChecker")
    final Layout layout;

    /** A message's struct, followed by those that it points to. */
    record Layout(List<FfsStruct> structs, FfsStruct.Description description, int headerBytes) {}

    Message(FfsStruct... structs) {
        List<FfsStruct> all = List.of(structs);
        layout = new Layout(all, structs[0].describe(all.subList(1, all.size())), Structs.headerBytes(structs[0]));
    }

    static Message named(String struct) {
        for (Message message : values()) {
            if (message.layout.structs.get(0).name().equals(struct)) {
                return message;
            }
        }
        return OTHER;
    }

    private static FfsStruct[] response(boolean remoteGroup) {
        return new FfsStruct[] {
            struct(
                    "WriterResponse",
                    40,
                    u32("WriterResponseCondition", 0),
                    u32("WriterCohortSize", 4),
                    new Field("WriterConfigParams", "*SstParams", remoteGroup ? 168 : 160, 8),
                    u64("NextStepNumber", 16),
                    new Field("cp_WriterInfo", "(*cp_writer)[WriterCohortSize]", 16, 24),
                    new Field("dp_WriterInfo", "(*EvpathWriterContactInfo)[WriterCohortSize]", 16, 32)),
            parameters(remoteGroup),
            struct("cp_writer", 16, text("ContactInfo", 0), u64("WriterID", 8)),
            struct("EvpathWriterContactInfo", 16, text("ContactString", 0), u64("writer_ID", 8))
        };
    }

    /** Each field is aligned to its width, which is 8 unless marked; {@code s} marks a string. */
    private static FfsStruct parameters(boolean remoteGroup) {
        String names = "MarshalMethod verbose:4 RegistrationMethod StepDistributionMode DataTransport:s"
                + " WANDataTransport:s OpenTimeoutSecs:4 RendezvousReaderCount:4 QueueLimit:4 ReserveQueueLimit:4"
                + " QueueFullPolicy IsRowMajor:4 FirstTimestepPrecious:4 ControlTransport:s NetworkInterface:s"
                + " ControlInterface:s DataInterface:s CPCommPattern CompressionMethod AlwaysProvideLatestTimestep:4"
                + " SpeculativePreloadMode:4 SpecAutoNodeThreshold:4 ReaderShortCircuitReads:4 StatsLevel:4"
                + " UseOneTimeAttributes:4" + (remoteGroup ? " RemoteGroup:s" : "") + " ControlModule:s";
        List<Field> fields = new ArrayList<>();
        int end = 0;
        for (String marked : names.split(" ", -1)) {
            int width = marked.endsWith(":4") ? 4 : 8;
            int offset = (end + width - 1) & -width;
            String name = marked.contains(":") ? marked.substring(0, marked.length() - 2) : marked;
            fields.add(new Field(name, marked.endsWith(":s") ? "string" : "integer", width, offset));
            end = offset + width;
        }
        return new FfsStruct("SstParams", end, fields);
    }

    private static FfsStruct struct(String name, int size, Field... fields) {
        return new FfsStruct(name, size, List.of(fields));
    }

    private static Field u64(String name, int offset) {
        return new Field(name, "integer", 8, offset);
    }

    private static Field u32(String name, int offset) {
        return new Field(name, "integer", 4, offset);
    }

    private static Field text(String name, int offset) {
        return new Field(name, "string", 8, offset);
    }
}
