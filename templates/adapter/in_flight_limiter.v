// Holds requests back while LIMIT of them are outstanding.
module <{ style.prefix }>_in_flight_limiter #(
  parameter LIMIT = 1
) (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire valid_i,
  output wire ready_o,
  input  wire last_i,
  output wire valid_o,
  input  wire ready_i,
  input  wire responded_i
);

  localparam BITS = $clog2(LIMIT);
  localparam SPARE = LIMIT - 1;
  localparam [BITS:0] ONE = 1;

  // The free places less one, so that the sign tells when there are none.
  reg [BITS:0] spare_q;

  wire sent = valid_o & ready_i & last_i;

  assign valid_o = valid_i & ~spare_q[BITS];
  assign ready_o = ready_i & ~spare_q[BITS];

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) spare_q <= SPARE[BITS:0];
    else if (sent != responded_i) spare_q <= spare_q + ({(BITS + 1){~responded_i}} | ONE);
  end

endmodule
