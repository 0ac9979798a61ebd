// The port for a Wishbone manager. Each transfer is a separate request, so CYC locks nothing. Reads
// and writes travel on separate networks, so to keep order, one kind stalls while the other is
// outstanding. Responses to a bus cycle that the manager aborted are dropped.
module <{ style.prefix }>_wishbone_port #(
  parameter PIPELINED = 1,
  parameter LIMIT = 7  // transfers in flight
) (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire cyc_i,
  input  wire stb_i,
  input  wire we_i,
  output wire ack_o,
  output wire err_o,
  output wire stall_o,
  output wire write_valid_o,
  input  wire write_ready_i,
  output wire read_valid_o,
  input  wire read_ready_i,
  input  wire written_i,
  input  wire write_error_i,
  input  wire read_i,
  input  wire read_error_i
);

  localparam COUNT = $clog2(LIMIT + 1);
  localparam [COUNT-1:0] ONE = 1, MOST = LIMIT[COUNT-1:0];

  reg [COUNT-1:0] pending_q;
  reg we_q, given_up_q;

  wire is_idle = ~|pending_q;
  wire may_follow = (pending_q & MOST) != MOST && !given_up_q && (!stb_i || we_i == we_q);
  wire taken = cyc_i & stb_i & ~stall_o;
  wire responded = written_i | read_i;
  wire failed = written_i ? write_error_i : read_error_i;
  wire is_wanted = cyc_i && (PIPELINED != 0 || stb_i) && !given_up_q;

  assign stall_o = ~((is_idle | may_follow) & write_ready_i & read_ready_i);
  assign write_valid_o = taken & we_i;
  assign read_valid_o = taken & ~we_i;
  assign ack_o = responded & is_wanted & ~failed;
  assign err_o = responded & is_wanted & failed;

  always @(posedge clk_i) begin
    if (is_idle) we_q <= we_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      pending_q <= {COUNT{1'b0}};
      given_up_q <= 1'b0;
    end else begin
      if (taken != responded) pending_q <= pending_q + ({COUNT{responded}} | ONE);
      given_up_q <= ~is_idle & ~is_wanted;
    end
  end

endmodule
