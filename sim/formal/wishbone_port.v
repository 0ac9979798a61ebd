// The two ports for a Wishbone manager, which may do anything in any cycle.
module proof #(`PARAMETERS) (
  input wire clk, cyc, stb, we, any_done, fails, any_fails, input wire [1:0] room
);
  wire rst, ack, err, stall, sent, was_idle;
  // Transfers in flight: those of this bus cycle, and those of one that was given up.
  reg [$clog2(LIMIT + 2)-1:0] owed = 0, stale = 0;
  reset start (clk, rst);

  given #("only a transfer in flight is answered") rule (clk);
  wire idle = owed == 0 && stale == 0, done = any_done && !idle;
  wire wanted = cyc && (PIPELINED || stb);

`ifdef IS_wishbone_entry
  wire valid, says_idle;
  `BLOCK block (
    `CLOCKING, .cyc_i(cyc), .stb_i(stb), .ack_o(ack), .err_o(err), .stall_o(stall), .valid_o(valid),
    .ready_i(room[0]), .idle_o(says_idle), .done_i(done), .ok_i(!fails)
  );
  assign sent = valid && room[0];
  holds #("it is idle just when nothing is in flight") idles (clk, rst, says_idle == idle);
`else
  wire [1:0] valid;
  reg writing = 0;
  `BLOCK block (
    `CLOCKING, .cyc_i(cyc), .stb_i(stb), .we_i(we), .ack_o(ack), .err_o(err), .stall_o(stall),
    .write_valid_o(valid[1]), .write_ready_i(room[1]), .read_valid_o(valid[0]), .read_ready_i(room[0]),
    .written_i(done && writing), .write_error_i(writing ? fails : any_fails),
    .read_i(done && !writing), .read_error_i(writing ? any_fails : fails)
  );
  assign sent = |valid;
  always @(posedge clk) if (!rst && sent) writing <= we;
  holds #("a transfer goes out as the kind that it is, and only with room")
    kind (clk, rst, !sent || (valid == {we, !we} && |(valid & room)));
  holds #("reads and writes are never in flight together") order (clk, rst, !sent || idle || we == writing);
`endif

  always @(posedge clk) if (!rst) begin
    if (!wanted) {owed, stale} <= {{$bits(owed){1'b0}}, owed + stale - done};
    else if (stale != 0) stale <= stale - done;
    else owed <= owed + sent - done;
  end

  past quiet (clk, rst, idle, was_idle);
  holds #("each transfer of the manager goes out once")
    once (clk, rst, PIPELINED ? sent == (cyc && stb && !stall) : !sent || (wanted && idle));
  holds #("a transfer gets ACK or ERR, unless its bus cycle was given up")
    answers (clk, rst, {ack, err} == (done && wanted && stale == 0 ? {!fails, fails} : 2'b00));
  holds #("it keeps to its limit of transfers in flight") limit (clk, rst, owed + stale <= LIMIT);
  holds #("a new bus cycle waits for the last one's responses") waits (clk, rst, !sent || stale == 0);
  holds #("it takes a transfer when it has been idle and there is room")
    takes (clk, rst, sent || !(idle && was_idle && cyc && stb && &room));
  happens #("a transfer fails") fail (clk, rst, err);
  happens #("a response is dropped") drops (clk, rst, done && wanted && stale != 0);
endmodule
