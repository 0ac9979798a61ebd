// The shared data path, with a register at each destination that may stall for ever.
module proof #(`PARAMETERS) (
  input wire clk, input wire [SOURCES-1:0] any_valid, input wire [SOURCES*DESTS-1:0] any_link,
  input wire [SOURCES*WIDTH-1:0] any_beat, input wire [DESTS-1:0] taken, input wire [15:0] any_source
);
  localparam BITS = $clog2(SOURCES + 2);
  localparam [BITS-1:0] PATIENCE = SOURCES;
  wire rst, moved;
  wire [SOURCES-1:0] valid, ready, is_inside, is_waiting, arrives, is_right, is_unhindered;
  wire [SOURCES*WIDTH-1:0] beats;
  wire [SOURCES*DESTS-1:0] old_link;
  wire [DESTS-1:0] full, push;
  wire [WIDTH-1:0] beat;
  wire [15:0] source;
  reg [SOURCES*DESTS-1:0] link;
  reg [DESTS-1:0] used;
  reset start (clk, rst);

  given #("a destination has one link, which stays while its source has a beat on the way") rule (clk);
  if (!SHARED) given #("one source at a time has a link") alone (clk);
  if (!BURSTS) given #("a beat is offered only for an empty register") single (clk);
  wire [DESTS-1:0] room = ~full | taken, enters = push & room;
  always @* begin : links
    integer s;
    reg [DESTS-1:0] wish;
    used = 0;
    for (s = 0; s < SOURCES; s = s + 1) if (is_inside[s] || is_waiting[s]) used = used | old_link[s*DESTS +: DESTS];
    for (s = 0; s < SOURCES; s = s + 1) begin
      wish = SHARED || !used ? any_link[s*DESTS +: DESTS] & ~used : 0;
      link[s*DESTS +: DESTS] = is_inside[s] || is_waiting[s] ? old_link[s*DESTS +: DESTS] : wish & -wish;
      used = used | link[s*DESTS +: DESTS];
    end
  end

  `BLOCK block (
    `CLOCKING, .link_i(link), .valid_i(valid), .ready_o(ready), .beat_i(beats), .full_i(full),
    .room_i(room), .push_o(push), .beat_o(beat)
  );

  past #((SOURCES + 1) * DESTS + SOURCES + 1) earlier (
    clk, rst, {link, enters | ~room, valid & ~ready, |enters}, {old_link, full, is_waiting, moved}
  );
  for (genvar s = 0; s < SOURCES; s = s + 1) begin
    wire [DESTS-1:0] dest = link[s*DESTS +: DESTS];
    wire [WIDTH-1:0] fresh = beats[s*WIDTH +: WIDTH], kept;
    wire may_send = (SHARED || SOURCES == 1 || |dest) && (BURSTS || !(dest & full));
    wire is_sent = valid[s] && ready[s] && |dest;
    sender #(WIDTH) sends (
      clk, rst, any_valid[s] && may_send, any_beat[s*WIDTH +: WIDTH], valid[s], ready[s], beats[s*WIDTH +: WIDTH]
    );
    wire stays = (is_inside[s] || is_sent) && !arrives[s];
    past #(WIDTH + 1) on_the_way (
      clk, rst, {stays, !stays ? {WIDTH{1'b0}} : is_inside[s] ? kept : fresh}, {is_inside[s], kept}
    );
    assign arrives[s] = |(dest & enters);
    assign is_right[s] = !(is_inside[s] && is_sent)
      && (!arrives[s] || (is_inside[s] ? beat == kept : is_sent && beat == fresh));
    assign is_unhindered[s] = (valid[s] || is_inside[s]) && !(dest & full) && !arrives[s] && !(ready[s] && !dest);
  end

  any_of #(SOURCES) sources (clk, rst, any_source, source);
  holds #("beats reach their own destination once, unchanged and in order")
    right (clk, rst, &is_right && !(enters & ~used));
  bounded #("a beat for an empty register crosses within one round, whoever else stalls", BITS)
    unblocked (clk, rst, is_unhindered[source], 1'b1, PATIENCE);
  happens #("the highest source's beat arrives") passes (clk, rst, arrives[SOURCES-1] && |beat);
  if (BURSTS) happens #("a beat leaves the skid register") replays (clk, rst, |(arrives & is_inside));
  if (BURSTS) happens #("a register is filled as it empties") streams (clk, rst, moved && |(enters & full));
endmodule
